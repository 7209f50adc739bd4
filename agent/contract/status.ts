// How a trial ended, and who acted in it.
import type { Static } from '@sinclair/typebox';
import { oneOf } from './schema.ts';

/** Best to worst. */
export const STATUSES = ['success', 'partial', 'blocked', 'timeout', 'failed'] as const;
export const StatusSchema = oneOf(STATUSES);
export type Status = Static<typeof StatusSchema>;

export const REASONS = {
  blocked: ['refused', 'stopped', 'guard', 'login-wall', 'forbidden', 'rate-limited', 'captcha'],
  timeout: ['steps', 'seconds', 'budget'],
  failed: ['loop', 'errors', 'unreachable', 'unsupported', 'crashed', 'stale-playbook'],
} as const;
export const ReasonSchema = oneOf([...REASONS.blocked, ...REASONS.timeout, ...REASONS.failed]);
export type Reason = Static<typeof ReasonSchema>;

/** A model, a recorded playbook, a written playbook, or someone else's agent. Never pooled. */
export type Source = 'live' | 'replay' | 'scripted' | 'external';

export function worseOf(a: Status, b: Status): Status {
  return STATUSES.indexOf(a) >= STATUSES.indexOf(b) ? a : b;
}
