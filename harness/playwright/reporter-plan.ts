// Works out which trials a run was meant to have, and how many of them a merge of shards lacks.
import type { FullConfig, Suite, TestCase } from '@playwright/test/reporter';
import { pluralize } from '../../agent/contract/format.ts';
import { sum } from '../stats/estimate.ts';
import { evalKey, groupBy, type Planned } from '../stats/group.ts';
import type { TrialIdentity } from '../trial/store/record.ts';

/** Here `planned` is how many trials the eval has over all shards, before any filter. */
export type PlannedTrial = Pick<TrialIdentity, 'id' | 'case' | 'condition' | 'project' | 'trial' | 'planned'>;

const PLAN_KEY = 'proofrunPlan';

/** What loadEvals says of each test. `seeds` and `wordings` are how many the spec has. */
interface Declared extends Omit<PlannedTrial, 'project'> {
  seeds?: number;
  wordings?: number;
}

export function planAnnotation(declared: Declared): { type: string; description: string } {
  return { type: 'proofrun', description: JSON.stringify(declared) };
}

/** Returns undefined for an ordinary test. */
export function readAnnotation(test: TestCase): Declared | undefined {
  const { description } = test.annotations.find(({ type }) => type === 'proofrun') ?? {};
  return description?.startsWith('{"') ? (JSON.parse(description) as Declared) : undefined;
}

export function plannedTrial(test: TestCase): PlannedTrial | undefined {
  const declared = readAnnotation(test);
  if (!declared) return undefined;
  const { id, trial, planned } = declared;
  const { name, repeatEach = 1 } = test.parent.project() ?? {};
  return {
    id,
    case: declared.case,
    condition: declared.condition,
    project: name || undefined,
    trial: test.repeatEachIndex * planned + trial,
    planned: planned * repeatEach,
  };
}

const plannedTrials = (suite: Suite): PlannedTrial[] => suite.allTests().flatMap((test) => plannedTrial(test) ?? []);
const totalTrials = (plan: Planned[]): number => sum(plan.map(({ trials }) => trials));

export function countByEval(trials: PlannedTrial[]): Planned[] {
  return groupBy(trials, evalKey).map((same) => ({ id: same[0].id, project: same[0].project, trials: same.length }));
}

/** Playwright has already applied -g and --shard to the suite, so trials left out on purpose are not in the plan. */
export function suitePlan(suite: Suite): Planned[] {
  return countByEval(plannedTrials(suite));
}

/** Saves the unsharded plan in the projects' metadata. Every blob report carries it, so a merge knows what it lacks. */
export function sharePlan(suite: Suite): void {
  const plan = suitePlan(suite);
  for (const project of suite.suites) Object.assign(project.project()?.metadata ?? {}, { [PLAN_KEY]: plan });
}

export class MergedShards {
  private total = 0;
  private current?: number;
  /** How many trials each merged shard held, by the shard's number. */
  private readonly sizes = new Map<number, number>();

  begin(shard: FullConfig['shard']): void {
    this.current = shard?.current;
    if (!shard) return;
    this.total = Math.max(this.total, shard.total);
    this.sizes.set(shard.current, this.sizes.get(shard.current) ?? 0);
  }

  countTrial(): void {
    if (this.current) this.sizes.set(this.current, (this.sizes.get(this.current) ?? 0) + 1);
  }

  /** Returns the plan of the whole run, with an error if a shard did not reach the merge. */
  check(suite: Suite): { plan: Planned[]; errors: string[] } {
    const present = suitePlan(suite);
    const allShards = Array.from({ length: this.total }, (_, index) => index + 1);
    const absent = allShards.filter((shard) => !this.sizes.has(shard));
    if (absent.length === 0) return { plan: present, errors: [] };

    const headline = `${absent.length > 1 ? 'Shards' : 'Shard'} ${absent.join(', ')} of ${this.total} did not reach the merge`;
    const shared = suite.suites
      .map((each) => each.project()?.metadata[PLAN_KEY] as Planned[] | undefined)
      .find(Boolean);
    const evals = groupBy(plannedTrials(suite), evalKey);
    const plan = shared ?? evals.map(([{ id, project, planned }]) => ({ id, project, trials: planned }));
    const missing = totalTrials(plan) - totalTrials(present);
    if (shared) return { plan, errors: [`${headline}: ${pluralize(missing, 'trial')} missing.`] };

    const estimate = Math.max(missing, sum(absent.map((shard) => this.estimateSize(shard))));
    const advice = 'For an exact count, run shards with --reporter=proofrun/reporter,blob.';
    return {
      plan,
      errors: [`${headline}: ${pluralize(estimate, 'trial')} missing, going by the other shards. ${advice}`],
    };
  }

  /** Playwright gives shards nearly equal shares, so an absent shard is taken to be as large as the next one present. */
  private estimateSize(absent: number): number {
    const present = [...this.sizes.keys()].sort((a, b) => a - b);
    const neighbour = present.find((shard) => shard > absent) ?? present.at(-1) ?? 0;
    return this.sizes.get(neighbour) ?? 0;
  }
}
