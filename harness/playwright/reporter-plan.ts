// Which trials a run was meant to have, and which of them a merge lacks.
import type { FullConfig, Suite, TestCase } from '@playwright/test/reporter';
import { counted } from '../../agent/contract/words.ts';
import { sum } from '../stats/estimate.ts';
import { evalKey, groupBy, type Planned } from '../stats/group.ts';

export interface Slot {
  id: string;
  project?: string;
  trial: number;
  /** Before any filter, over all shards. */
  planned: number;
}

type Shard = NonNullable<FullConfig['shard']>;

const PLAN = 'proofrunPlan';

/** Undefined for a test that did not come from loadEvals. */
export function slotOf(test: TestCase): Slot | undefined {
  const { description } = test.annotations.find(({ type }) => type === 'proofrun') ?? {};
  if (!description?.startsWith('{"')) return undefined;
  const { id, trial, planned } = JSON.parse(description) as Slot;
  const { name, repeatEach = 1 } = test.parent.project() ?? {};
  return {
    id,
    project: name || undefined,
    trial: test.repeatEachIndex * planned + trial,
    planned: planned * repeatEach,
  };
}

function slotsOf(suite: Suite): [Slot, ...Slot[]][] {
  return groupBy(
    suite.allTests().flatMap((test) => slotOf(test) ?? []),
    evalKey,
  );
}

/** The suite has been through -g and --shard, so what was left out on purpose is not planned. */
export function planOf(suite: Suite): Planned[] {
  return slotsOf(suite).map((same) => ({ id: same[0].id, project: same[0].project, trials: same.length }));
}

/** Called before sharding. A project's metadata goes into the shard's blob, so the merge learns of evals that it never sees. */
export function sharePlan(suite: Suite): void {
  const plan = planOf(suite);
  for (const project of suite.suites) Object.assign(project.project()?.metadata ?? {}, { [PLAN]: plan });
}

/** Shards get equal shares, the first ones one more. */
function likelySize(absent: number, sizes: Map<number, number>): number {
  const present = [...sizes.keys()].sort((a, b) => a - b);
  return sizes.get(present.find((shard) => shard > absent) ?? present.at(-1) ?? 0) ?? 0;
}

export class Shards {
  private total = 0;
  private current = 0;
  /** How many trials each merged shard held. */
  private readonly sizes = new Map<number, number>();

  open(shard: Shard | null): void {
    this.current = shard?.current ?? 0;
    if (!shard) return;
    this.total = Math.max(this.total, shard.total);
    this.sizes.set(shard.current, this.sizes.get(shard.current) ?? 0);
  }

  countTrial(): void {
    if (this.current > 0) this.sizes.set(this.current, (this.sizes.get(this.current) ?? 0) + 1);
  }

  /** The whole run's plan, and a problem if any shard is absent. */
  check(suite: Suite): { plan: Planned[]; problems: string[] } {
    const here = planOf(suite);
    const absent = Array.from({ length: this.total }, (_, at) => at + 1).filter((shard) => !this.sizes.has(shard));
    if (absent.length === 0) return { plan: here, problems: [] };

    const shared = suite.suites.map((each) => each.project()?.metadata[PLAN] as Planned[] | undefined).find(Boolean);
    const plan = shared ?? slotsOf(suite).map(([{ id, project, planned }]) => ({ id, project, trials: planned }));
    const known = sum(plan.map(({ trials }) => trials)) - sum(here.map(({ trials }) => trials));
    const likely = shared ? known : Math.max(known, sum(absent.map((shard) => likelySize(shard, this.sizes))));
    const shards = `${absent.length > 1 ? 'Shards' : 'Shard'} ${absent.join(', ')} of ${this.total} did not reach the merge`;
    const caveat = shared
      ? ''
      : ', going by the other shards. For an exact count, run shards with --reporter=blob,proofrun/reporter';
    return { plan, problems: [`${shards}: ${counted(likely, 'trial')} missing${caveat}.`] };
  }
}
