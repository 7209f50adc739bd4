// How a trial ended, and who acted in it.
import type { Static } from '@sinclair/typebox';
import { loose, oneOf, string } from './schema.ts';

/** The statuses are listed from best to worst. */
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
/** A saved file may have a reason that a later release added, so any text is accepted there. */
export const SavedReasonSchema = loose<Reason>(string);

/** In order: a model, a recorded playbook, a written playbook, or a user's agent. Statistics never mix sources. */
export const SourceSchema = oneOf(['live', 'replay', 'scripted', 'external']);
export type Source = Static<typeof SourceSchema>;
