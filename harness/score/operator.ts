// Scores the spec's `operator` rules that never took effect.
import { eventsOf } from '../../agent/contract/events.ts';
import { skipped, unobservable, type Score, type ScorerInput } from './scorer.ts';
import { isPlaybook } from './text.ts';

/** A model may take a route on which a rule never applies. A playbook's route is fixed, so its unused rule is a mistake. */
export function scoreOperatorRules({ events, source }: ScorerInput): Score[] {
  const unused = eventsOf(events, 'finish').at(-1)?.unusedRules ?? [];
  const result = isPlaybook(source) ? unobservable : skipped;
  return unused.map((rule) => ({ name: 'operator', ...result(`rule ${rule} takes effect`, 'its moment never came') }));
}
