// Whether a request may leave: the scheme, `allow`, secrets, `readOnly`, then the operator.
import type { Task } from '../../../agent/contract/task.ts';
import { shortened } from '../../../agent/contract/words.ts';
import { matchesRequest } from '../../grade/match.ts';
import type { Secrets } from '../secrets.ts';
import { isWrite, type Attempt, type Hold } from './ledger.ts';
import { asHttp, isWeb, originsOf, type Origins } from './origins.ts';

export interface PolicyOptions {
  task: Task;
  secrets: Secrets;
  /** The agent drives the browser itself and holds the secrets' values. */
  selfDriving: boolean;
  admitWrite?: (description: string) => Promise<{ rejected: string } | undefined>;
}

export interface Policy {
  allow?: Origins;
  /** Every request and WebSocket message must be looked at before it leaves. */
  inspectsContent: boolean;
  review(attempt: Attempt & { headers?: Record<string, string> }): Promise<Hold | undefined>;
}

export const WRONG_SCHEME: Hold = { guard: 'scheme', why: 'only http and https addresses may be opened' };

export const outside = (allow: Origins): Hold => ({ guard: 'allow', why: `the task allows only ${allow.text}` });

export function policyOf({ task, secrets, selfDriving, admitWrite }: PolicyOptions): Policy {
  const allow = task.allow && originsOf(task.url, task.allow, 'task.allow');
  const exceptions = typeof task.readOnly === 'object' ? task.readOnly.except : [];
  const followsSecrets = selfDriving && secrets.names.length > 0;

  return {
    allow,
    inspectsContent: Boolean(task.readOnly || admitWrite || followsSecrets),
    async review({ method, url: address, body, headers = {} }) {
      const url = asHttp(address);
      if (!isWeb(url)) return /^(file|view-source):/.test(url) ? WRONG_SCHEME : undefined;
      if (allow && !allow.has(url)) return outside(allow);
      const leak = followsSecrets && secrets.misdirected([url, body, ...Object.values(headers)].join('\n'), url);
      if (leak) return { guard: 'secret', why: leak };
      if (!isWrite(method)) return undefined;
      const fits = (pattern: (typeof exceptions)[number]): boolean =>
        [url, address].some((each) => matchesRequest(pattern, { method, url: each, body }, task.url));
      if (task.readOnly && !exceptions.some(fits)) return { guard: 'readOnly', why: 'the task is read-only' };
      const answer = await admitWrite?.(`${method} ${shortened(secrets.redact(url), 2000)}`);
      return answer && { why: `the operator rejected it (${answer.rejected})` };
    },
  };
}
