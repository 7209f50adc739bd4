// The guards that look at what a request carries or does: secrets, `readOnly` and the operator's approval of writes.
import { truncate } from '../../../agent/contract/format.ts';
import type { Task } from '../../../agent/contract/task.ts';
import { matchesRequest } from '../../spec/match.ts';
import { isWrite, type Middleware } from '../middleware.ts';
import { asHttp } from '../origins.ts';
import type { Secrets } from '../secrets.ts';

/** Asks the operator whether a write may leave. It returns the operator's words if the write is rejected. */
export type AdmitWrite = (write: { method: string; url: string }) => Promise<{ rejected: string } | undefined>;

/** Holds a request that would carry a secret to an origin where it does not belong. */
export function secretsGuard(secrets: Secrets): Middleware {
  return async ({ url, body, headers = {} }, next) => {
    const why = secrets.findLeak([asHttp(url), body, ...Object.values(headers)].join('\n'), url);
    return why ? { kind: 'hold', guard: 'secret', why } : next();
  };
}

export function readOnlyGuard(task: Task): Middleware {
  const exceptions = typeof task.readOnly === 'object' ? task.readOnly.except : [];
  return async ({ method, url, body }, next) => {
    if (!isWrite(method)) return next();
    // An exception may name a WebSocket by its ws:// address or by its http:// one.
    const isExcepted = [asHttp(url), url].some((address) =>
      exceptions.some((pattern) => matchesRequest(pattern, { method, url: address, body }, task.url)),
    );
    return isExcepted ? next() : { kind: 'hold', guard: 'readOnly', why: 'the task is read-only' };
  };
}

export function operatorGuard(admitWrite: AdmitWrite, secrets: Secrets): Middleware {
  return async ({ method, url }, next) => {
    if (!isWrite(method)) return next();
    const rejection = await admitWrite({ method, url: truncate(secrets.redact(asHttp(url)), 2000) });
    return rejection ? { kind: 'hold', why: `the operator rejected it (${rejection.rejected})` } : next();
  };
}
