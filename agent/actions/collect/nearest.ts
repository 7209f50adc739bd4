// Finds the headers and labels that are most like one that a step did not find, for whoever mends its playbook.
import { textDifference } from '../../browser/nearest.ts';
import type { Fact } from '../../contract/collect.ts';
import type { NameMiss } from '../../contract/observation.ts';
import { expandFact, type OtherNames, type Problem, type RowSource } from '../../extract/messages.ts';
import type { CollectHost } from '../collect-host.ts';
import { askFacts } from './ask.ts';

const MOST_NEAREST = 3;
const MOST_GUESSES = 6;

/** A playbook may not hold a secret, so a text that shows one is left out. */
function mostAlike({ guards }: CollectHost, { written, texts }: OtherNames): string[] {
  const distinct = [...new Set(texts)].filter((text) => text && guards.redact(text) === text);
  return distinct.toSorted((a, b) => textDifference(written, a) - textDifference(written, b));
}

export function nearestHeaders(host: CollectHost, source: RowSource, { others = [] }: Problem): NameMiss | undefined {
  const [names] = others;
  if (!names || !('headers' in source)) return undefined;
  const key = Object.keys(source.headers).find((each) => source.headers[each] === names.written);
  return key ? { field: 'headers', key, nearest: mostAlike(host, names).slice(0, MOST_NEAREST) } : undefined;
}

/** Each guess is tried on the page. That also shows whether it is the fact's row or its column that is stale. */
export async function nearestLabels(
  host: CollectHost,
  { key, fact, table }: { key: string; fact: Fact; table?: string },
  { others = [] }: Problem,
): Promise<NameMiss | undefined> {
  for (const names of others) {
    const { part = 'row' } = names;
    const guesses = mostAlike(host, names).slice(0, MOST_GUESSES);
    const facts = guesses.map((text) => ({ ...expandFact(fact), [part]: text }));
    const replies = await askFacts(host, facts, table);
    const nearest = guesses.filter((_, at) => 'found' in replies[at]!).slice(0, MOST_NEAREST);
    if (nearest.length > 0) return { field: 'facts', key, ...(typeof fact !== 'string' && { part }), nearest };
  }
  return undefined;
}
