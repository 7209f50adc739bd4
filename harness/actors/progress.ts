// Records what an agent with its own loop reports as it goes: steps, notes and usage.
import { truncate } from '../../agent/contract/format.ts';
import type { ActorInput } from './actor.ts';
import type { Meter, ReportedUsage } from './usage.ts';

export type ProgressLine =
  | { type: 'step'; description?: string; why?: string }
  | { type: 'note'; text: string }
  | ({ type: 'usage' } & ReportedUsage);

/** Lines of any other type are ignored, so that the protocol can grow. */
export function recordProgress(line: Record<string, unknown>, { journal, secrets }: ActorInput, meter: Meter): void {
  const safe = (value: unknown): string => (typeof value === 'string' ? truncate(secrets.redact(value), 2000) : '');
  if (line.type === 'usage') meter.add(line);
  if (line.type === 'note' && safe(line.text)) journal.emit({ type: 'note', by: 'agent', text: safe(line.text) });
  if (line.type !== 'step') return;
  journal.nextStep();
  // A `plan` event needs an action. It is `wait`, because the harness does nothing while the agent takes its step.
  const action = { action: 'wait', why: safe(line.why) } as const;
  journal.emit({ type: 'plan', action, description: safe(line.description) || 'a step that the agent reported' });
}

export function saveLog({ journal }: ActorInput, name: string, body: string): void {
  if (body.trim()) journal.save({ kind: 'log', name, mediaType: 'text/plain', body });
}
