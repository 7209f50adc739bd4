// The stage: the guarded and watched browser that one trial acts in.
import type { Browser, BrowserContextOptions, Page } from 'playwright';
import type { Guards } from '../../agent/contract/agent.ts';
import type { Journal } from '../../agent/contract/events.ts';
import type { Task } from '../../agent/contract/task.ts';
import { HarnessError } from '../../agent/contract/errors.ts';
import { Ledger } from './guards/ledger.ts';
import { witness } from './guards/witness.ts';
import type { Secrets } from './secrets.ts';

/** Where the stage's browser comes from. */
export type Host =
  /** A fresh context in a shared browser. `browser` starts another if the last has died. */
  | { kind: 'context'; browser(): Promise<Browser>; proxy?: BrowserContextOptions['proxy']; remote?: boolean }
  /** A test's own page, which is left open and as it was found. */
  | { kind: 'page'; page: Page }
  /** A browser of its own with a debugging address, for an external agent. */
  | { kind: 'own'; proxy?: BrowserContextOptions['proxy']; headless?: boolean };

export interface StageOptions {
  task: Task;
  secrets: Secrets;
  journal: Journal;
  signal: AbortSignal;
  /** Save page text and pictures unasked, for an agent that tells us nothing. */
  watchPages: boolean;
  /** Asked before a write leaves, as `POST https://…`. Given only when an operator may hold writes. */
  admitWrite?: (description: string) => Promise<{ rejected: string } | undefined>;
}

export interface Stage {
  page: Page;
  guards: Guards;
  /** For an `own` host. */
  cdpUrl?: string;
  /** For a `context` host: a page in a new guarded context, after the browser has died. */
  reopen?: (storageState: BrowserContextOptions['storageState']) => Promise<Page>;
  /** Takes a last look at the open pages and writes what is pending. Nothing is journalled afterwards. */
  flush(): Promise<void>;
  close(): Promise<void>;
}

export async function openStage(host: Host, { task, secrets, journal, admitWrite }: StageOptions): Promise<Stage> {
  if (host.kind === 'own' || task.allow || task.readOnly || admitWrite)
    throw new HarnessError('Network guards and command agents cannot be enforced yet.');
  const ledger = new Ledger(journal, secrets);
  const { storageState, userAgent } = task;
  const options = { ...(storageState && { storageState }), ...(userAgent && { userAgent }) };
  const page = host.kind === 'page' ? host.page : await (await (await host.browser()).newContext(options)).newPage();
  const sent = ledger.sent.bind(ledger);
  const seen = witness(page.context(), ledger, { onRequest: sent, onSocket: sent });
  return {
    page,
    guards: { reveal: secrets.reveal, redact: secrets.redact, takeRefusals: () => ledger.takeRefusals() },
    flush: async () => ledger.close(),
    async close() {
      seen.stop();
      if (host.kind === 'context') await page.context().close();
    },
  };
}
