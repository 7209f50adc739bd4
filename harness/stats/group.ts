// Sorts trials into evals. An eval's trials share a project, an agent and a source: these are never pooled.
import { isGraded, type Sample } from './sample.ts';

/** How many trials of an eval were to run. */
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

const actorOf = ({ agent, source }: Sample): string[] => [agent, source];
const collator = new Intl.Collator('en', { numeric: true });
const nameOf = ({ project, id, agent, source }: Group): string => [project, id, agent, source].join(' ');

/** A trial that broke before its agent was known has only a guess at it. It belongs with the trials that it is numbered among. */
function byActor(samples: Sample[]): [Sample, ...Sample[]][] {
  const graded = groupBy(samples.filter(isGraded), actorOf);
  const oneSeries = new Set(samples.map(({ trial }) => trial)).size === samples.length;
  const [only] = graded;
  if (only && graded.length === 1 && oneSeries) return [[...only, ...samples.filter((each) => !isGraded(each))]];
  return groupBy(samples, actorOf);
}

/** Where `plan` is silent about an eval, its trials' own count of planned trials holds. */
export function groupsOf(samples: readonly Sample[], plan: readonly Planned[] = []): Group[] {
  const planned = new Map(plan.map((entry) => [evalKey(entry), entry.trials]));
  return groupBy(samples, evalKey)
    .flatMap((all) => byActor(all).map((members) => ({ members, others: all.length - members.length })))
    .map(({ members, others }) => {
      const { id, project, agent, source } = members[0];
      const own = members.reduce((most, each) => Math.max(most, each.planned ?? 0), 0);
      // The plan counts the tests of every agent in the project, and each answers only for its share.
      const share = (planned.get(evalKey(members[0])) ?? own + others) - others;
      const trials = Math.max(members.length, others > 0 ? Math.min(own, share) : share);
      const samples = members.toSorted((a, b) => a.trial - b.trial);
      return { id, project: project || undefined, agent, source, planned: trials, samples };
    })
    .sort((a, b) => collator.compare(nameOf(a), nameOf(b)));
}
