// What a condition is given and what it returns, and the parts that several conditions share.
import { createHash } from 'node:crypto';
import { STATUS_CODES } from 'node:http';
import type { EventOf } from '../../../agent/contract/events.ts';
import type { Task } from '../../../agent/contract/task.ts';
import type { BrowserRequest, Middleware, RequestOutcome } from '../middleware.ts';
import type { PageChange } from './in-page/change.ts';

/** One thing that a condition did. */
export type Deed = Pick<EventOf<'condition'>, 'message' | 'url' | 'added' | 'token'>;

export interface Setting {
  task: Task;
  signal: AbortSignal;
  chance: Chance;
  /** Records a deed. `unsent` is the request that the condition kept from the site, if there is one. */
  report: (deed: Deed, unsent?: BrowserRequest) => void;
}

/** What a condition does in one trial. */
export interface Effects {
  middleware?: Middleware;
  /** The change to make in each page. */
  change?: PageChange;
  /** Describes what a page says that it did. */
  describe?: (url: string, what: string) => Deed;
  /** How many times wider and taller each tab's window becomes. */
  windowScale?: number;
}

/** Makes choices from a seed. Each has its own key, so the order in which requests arrive changes none of them. */
export class Chance {
  private readonly seed: string;

  constructor(seed: string) {
    this.seed = seed;
  }

  between(low: number, high: number, ...key: unknown[]): number {
    const text = JSON.stringify([this.seed, ...key]);
    const fraction = createHash('sha256').update(text).digest().readUInt32BE() / 2 ** 32;
    return low + fraction * (high - low);
  }

  pick<T>(choices: readonly T[], ...key: unknown[]): T {
    return choices[Math.floor(this.between(0, choices.length, ...key))] as T;
  }
}

/** Choices go by the path, because a port or a query often differs between two runs of one trial. */
export const pathOf = (url: string): string => new URL(url).pathname;

export const statusText = (status: number): string => STATUS_CODES[status] ?? 'Error';

/** A page of plain text. A script on another origin may read it, as it could the site's own answer. */
export function answer(request: BrowserRequest, status: number, text: string, more = {}): RequestOutcome {
  const origin = new Headers(request.headers).get('origin');
  const forOtherOrigin = origin && {
    'access-control-allow-origin': origin,
    'access-control-allow-credentials': 'true',
    'access-control-expose-headers': 'retry-after',
  };
  const headers = { 'content-type': 'text/plain', 'cache-control': 'no-store', ...forOtherOrigin, ...more };
  return { kind: 'respond', status, headers, body: async () => text };
}
