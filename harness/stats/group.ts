// Groups trials by eval. Trials from different projects, agents or sources are never put in one group.
import type { Sample } from './sample.ts';
import { isGraded } from '../trial/store/record.ts';

/** How many trials of an eval were meant to run. */
export interface Planned {
  id: string;
  project?: string;
  trials: number;
}

export interface Group extends Pick<Sample, 'id' | 'project' | 'agent' | 'source'> {
  planned: number;
  samples: Sample[];
}

export function groupBy<T>(items: readonly T[], keyOf: (item: T) => unknown): [T, ...T[]][] {
  const groups = new Map<string, [T, ...T[]]>();
  for (const item of items) {
    const key = JSON.stringify(keyOf(item));
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return [...groups.values()];
}

export function evalKey({ id, project }: Pick<Planned, 'id' | 'project'>): string {
  return JSON.stringify([id, project || '']);
}

const actorKey = ({ agent, source }: Sample): string[] => [agent, source];
const collator = new Intl.Collator('en', { numeric: true });
const sortKey = ({ project, id, agent, source }: Group): string => [project, id, agent, source].join(' ');

/** A trial that broke early may name the wrong agent. If only one agent ran the eval, the trial joins that agent's group. */
function groupByActor(samples: [Sample, ...Sample[]]): [Sample, ...Sample[]][] {
  const actors = groupBy(samples, actorKey);
  if (actors.length === 1) return actors;
  const graded = groupBy(samples.filter(isGraded), actorKey);
  const numbers = samples.flatMap(({ trial }) => trial || []);
  const oneSeries = new Set(numbers).size === numbers.length;
  const [only] = graded;
  if (!only || graded.length > 1 || !oneSeries) return actors;
  return [samples];
}

/** If `plan` does not list an eval, the number of planned trials is taken from the eval's own trials. */
export function groupByEval(samples: readonly Sample[], plan: readonly Planned[] = []): Group[] {
  const planned = new Map(plan.map((entry) => [evalKey(entry), entry.trials]));
  return groupBy(samples, evalKey)
    .flatMap((all) => groupByActor(all).map((members) => ({ members, others: all.length - members.length })))
    .map(({ members, others }) => {
      const { id, project, agent, source } = members.find(isGraded) ?? members[0];
      const own = members.reduce((most, each) => Math.max(most, each.planned ?? 0), 0);
      // The plan counts the trials of all the project's agents together, so the other agents' trials are subtracted.
      const share = (planned.get(evalKey(members[0])) ?? own + others) - others;
      const trials = Math.max(members.length, others > 0 ? Math.min(own, share) : share);
      const samples = members.sort((a, b) => a.trial - b.trial);
      return { id, project: project || undefined, agent, source, planned: trials, samples };
    })
    .sort((a, b) => collator.compare(sortKey(a), sortKey(b)));
}
