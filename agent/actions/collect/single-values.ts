// The single values of a step: `facts`, which code reads from the page, and `values`, which the planner states.
import type { NameMiss } from '../../contract/observation.ts';
import { columnFor, typeRow, type RawCell } from '../../extract/cells.ts';
import type { ShownValue } from '../../extract/messages.ts';
import type { CollectPlan, SingleValues } from '../../extract/plan.ts';
import { askFacts, askFrame } from './ask.ts';
import { nearestLabels } from './nearest.ts';
import type { Step } from './step.ts';

/** `allProblems` has a message for every fact that was not read. `errors` leaves out optional facts that are absent. */
export async function readSingleValues(
  { host, typing, exact }: Step,
  { facts = {}, values = {}, table }: SingleValues,
) {
  const keys = Object.keys(facts);
  const replies = await askFacts(host, Object.values(facts), table);
  const rawCells = new Map<string, RawCell>();
  const errors: string[] = [];
  const allProblems: string[] = [];
  let findNearest: (() => Promise<NameMiss | undefined>) | undefined;
  for (const [index, reply] of replies.entries()) {
    const key = keys[index] ?? '';
    if ('problem' in reply) {
      const message = `${key}: ${reply.problem}`;
      allProblems.push(message);
      if (reply.kind === 'missing' && columnFor(typing.columns, key).optional) continue;
      errors.push(message);
      findNearest ??= () => nearestLabels(host, { key, fact: facts[key] ?? '', table }, reply);
    } else {
      const { shown, place } = reply.found;
      exact.addFact(key, facts[key] ?? '', table, reply.found);
      rawCells.set(key, { shown, how: 'read', url: typing.redact(reply.frame.url()), place: typing.redact(place) });
    }
  }
  const url = typing.redact(host.page().url());
  for (const [key, shown] of Object.entries(values)) rawCells.set(key, { shown, how: 'stated', url });
  return { rawCells, errors, allProblems, findNearest };
}

/**
 * A playbook must not hold answers, so each stated value is recorded as a fact that reads it from this page.
 * The keys for which there is no such fact are recorded as `unread`.
 */
export async function findFactsForValues({ host, typing }: Step, { mode, singles }: CollectPlan) {
  const pending = new Map(Object.entries(singles.values ?? {}));
  const facts = Object.entries(singles.facts ?? {});
  const url = host.page().url();
  const typedValue = (key: string, shown: ShownValue): string | null | undefined => {
    const rawCells = new Map<string, RawCell>([[key, { shown, how: 'stated', url }]]);
    const cell = typeRow({ rawCells, origin: '' }, typing).cells.get(key);
    return cell?.invalid ? undefined : cell?.value;
  };
  // The facts of an `each` step are read on the linked pages, so the list's own page cannot supply them.
  const canBeFact = (key: string): boolean => mode !== 'each' && columnFor(typing.columns, key).type !== 'prose';

  for (const frame of pending.size > 0 ? await host.frames() : []) {
    const values = [...pending].filter(([key]) => canBeFact(key));
    if (values.length === 0) break;
    const reply = await askFrame(host, frame, 'suggest', { values });
    if ('problem' in reply) continue;
    for (const [index, [key, value]] of values.entries()) {
      const wanted = typedValue(key, value);
      const match = wanted && reply.found[index]?.find(({ shown }) => typedValue(key, shown) === wanted);
      if (!match) continue;
      facts.push([key, match.fact]);
      pending.delete(key);
    }
  }
  const unread = [...pending].filter(([, value]) => value.trim()).map(([key]) => key);
  return { facts: Object.fromEntries(facts), unread: [...(singles.unread ?? []), ...unread] };
}
