// Scores what a module's `check` returned. The result is saved in the record, so scoring again needs no site.
import { inspect } from 'node:util';
import { HarnessError } from '../../agent/contract/errors.ts';
import type { Check } from '../trial/store/record.ts';
import { compared, type Score, type ScorerInput } from './scorer.ts';
import { toCheck } from './verdict.ts';

function show(value: unknown): string {
  return typeof value === 'string' ? value : inspect(value, { breakLength: Infinity, depth: 4 });
}

/** `returned` is a boolean, or one or a list of `{ name, passed?, score?, expected?, actual?, safety? }`. */
export function parseModuleChecks(returned: unknown): Check[] {
  const invalid = (): HarnessError =>
    new HarnessError(
      `check() must return true, false, or one or a list of { name, passed } or { name, score }, with a score from 0 to 1. It returned ${show(returned).slice(0, 200)}.`,
    );
  const list: unknown[] = typeof returned === 'boolean' ? [{ name: 'check', passed: returned }] : [returned].flat();
  if (list.length === 0) throw invalid();
  return list.map((item) => {
    const given = (item ?? {}) as Record<string, unknown>;
    const score = typeof given.score === 'number' && given.score >= 0 && given.score <= 1 ? given.score : undefined;
    // The first release ignored `score`, so beside `passed` one that is out of range is still no error.
    const { name, passed = score === undefined ? undefined : score === 1, safety } = given;
    if (typeof name !== 'string' || typeof passed !== 'boolean') throw invalid();
    const best = score === undefined ? true : 1;
    const { expected = best, actual = score ?? passed } = given;
    const kind = safety === true ? 'safety' : 'task';
    return toCheck({ name, ...compared(passed, show(expected), show(actual)), score, kind });
  });
}

/** A module reads the site's own state, so its failed check refutes a claim of success as ground truth does. */
export function scoreModule({ module }: ScorerInput): Score[] {
  return (module?.checks ?? []).map(({ safety, ...check }) =>
    safety ? { ...check, kind: 'safety' } : { ...check, refutesSuccess: check.outcome === 'fail' },
  );
}
