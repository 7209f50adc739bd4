// Decides which conditions an eval runs under, from its spec and from PROOFRUN_CONDITIONS.
import { HarnessError } from '../../agent/contract/errors.ts';
import { didYouMean } from '../../agent/contract/validate.ts';
import { BASELINE, BUILT_IN, nameOf, type Condition } from '../spec/conditions.ts';
import type { Spec } from '../spec/schema.ts';

const VARIABLE = 'PROOFRUN_CONDITIONS';

const offeredBy = ({ conditions = [] }: Spec): Condition[] => [...BUILT_IN, ...conditions];

function refuseUnknown(name: string, specs: Spec[], place: string): void {
  const known = [...new Set([BASELINE, ...BUILT_IN, ...specs.flatMap(offeredBy).map(nameOf)])];
  if (known.includes(name)) return;
  const hint = didYouMean(name, known) || ` They are: ${known.join(', ')}.`;
  throw new HarnessError(`${place} names ${JSON.stringify(name)}, which is not a condition.${hint}`);
}

function findCondition(spec: Spec, name: string): Condition | undefined {
  return offeredBy(spec).find((condition) => nameOf(condition) === name);
}

/** The condition that `--condition` names. It is undefined for the baseline. */
export function chosenCondition(spec: Spec, name: string): Condition | undefined {
  refuseUnknown(name, [spec], '--condition');
  return findCondition(spec, name);
}

function namesInEnvironment(): string[] {
  const names = (process.env[VARIABLE] ?? '').split(',').map((name) => name.trim());
  return [...new Set(names.filter(Boolean))];
}

/** A name that only some of the specs have a rule for is no mistake. */
export function checkConditionNames(specs: Spec[]): void {
  for (const name of namesInEnvironment()) refuseUnknown(name, specs, VARIABLE);
}

/** The conditions besides the baseline. The variable takes the place of the spec's own list. */
export function conditionsOf(spec: Spec): Condition[] {
  const names = namesInEnvironment();
  return names.length > 0 ? names.flatMap((name) => findCondition(spec, name) ?? []) : (spec.conditions ?? []);
}
