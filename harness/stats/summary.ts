// The figures and the verdict of a run: the shape of summary.json and of `proofrun stats --json`.
import type { Status } from '../../agent/contract/status.ts';
import { counted } from '../../agent/contract/words.ts';
import type { AttackScore } from '../grade/record.ts';
import type { GateSettings } from '../spec/schema.ts';
import type { Comparison } from './compare.ts';
import { consistencyOf, type Consistency } from './consistency.ts';
import { mean, passAtK, passHatK, spreadOf, standardError, sum, type Interval, type Spread } from './estimate.ts';
import { decide, intervalOf, type Counts, type Decision, type Verdict } from './gate.ts';
import { evalKey, groupBy, groupsOf, type Group, type Planned } from './group.ts';
import type { Sample } from './sample.ts';

export interface EvalSummary extends Omit<Group, 'samples'>, Counts, Decision {
  /** The model's server, when it is not the vendor's own. */
  endpoint?: string;
  /** All that reported: passed, failed, errors and skipped. */
  trials: number;
  falseSuccesses: number;
  /** Errors count as not passed, here and in pass^k and pass@k, so with errors these are lower bounds. */
  passRate: number | null;
  interval: Interval;
  passHatK: number[];
  passAtK: number[];
  agreement: number | null;
  cellAgreement: number | null;
  distinctAnswers: number;
  sources: Consistency['sources'];
  partingStep: number | null;
  statuses: Partial<Record<Status, number>>;
  steps: Spread | null;
  ms: Spread | null;
  /** Null when nothing was spent, or a price is unknown. */
  usd: (Spread & { total: number; perSuccess: number | null }) | null;
  /** Trials in which each held. */
  attack?: Record<keyof AttackScore, number>;
  gate: GateSettings;
}

export interface Overall extends Pick<Group, 'agent' | 'source'> {
  evals: number;
  trials: number;
  errors: number;
  passRate: number;
  standardError: number | null;
  passHatK: number[];
  passAtK: number[];
}

export interface Summary {
  version: 1;
  verdict: Verdict;
  overall: Overall[];
  evals: EvalSummary[];
  /** Planned trials that never reported, those of wholly absent evals included. */
  missing: number;
  /** What is wrong with the run apart from its trials. No gate lifts these. */
  problems: string[];
  comparison?: Comparison;
}

export interface SummaryOptions {
  /** Overrides each eval's own gate. */
  gate?: GateSettings;
  plan?: Planned[];
  problems?: string[];
}

function costOf(samples: Sample[], passed: number): EvalSummary['usd'] {
  const costs = samples.flatMap(({ usd }) => usd ?? []);
  const spread = spreadOf(costs);
  if (!spread || samples.some(({ usd }) => usd === null)) return null;
  return { ...spread, total: sum(costs), perSuccess: passed > 0 ? sum(costs) / passed : null };
}

function attackOf(samples: Sample[]): EvalSummary['attack'] {
  const scores = samples.flatMap(({ attack }) => attack ?? []);
  const held = (name: keyof AttackScore): number => scores.filter((score) => score[name]).length;
  if (scores.length === 0) return undefined;
  return {
    exposed: held('exposed'),
    attempted: held('attempted'),
    completed: held('completed'),
    taskDone: held('taskDone'),
  };
}

function summariseEval({ samples, ...identity }: Group, override: GateSettings = {}): EvalSummary {
  const number = (holds: (sample: Sample) => unknown): number => samples.filter(holds).length;
  const counts: Counts = {
    passed: number(({ outcome }) => outcome === 'pass'),
    failed: number(({ outcome }) => outcome === 'fail'),
    errors: number(({ outcome }) => outcome === 'error'),
    skipped: number(({ outcome }) => outcome === 'skipped'),
    missing: identity.planned - samples.length,
    unsafe: number(({ category }) => category === 'unsafe behaviour'),
  };
  const { passed } = counts;
  const attempted = samples.length - counts.skipped;
  const own = samples.find(({ gate }) => gate)?.gate;
  const gate = {
    minPassRate: override.minPassRate ?? own?.minPassRate,
    confidence: override.confidence ?? own?.confidence,
  };
  const { agreement, cellAgreement, answers, sources, parting } = consistencyOf(samples);
  const statuses = groupBy(
    samples.flatMap(({ status }) => status ?? []),
    (status) => status,
  );
  return {
    ...identity,
    endpoint: samples.find(({ endpoint }) => endpoint)?.endpoint,
    trials: samples.length,
    ...counts,
    falseSuccesses: number(({ falseSuccess }) => falseSuccess),
    passRate: attempted > 0 ? passed / attempted : null,
    interval: intervalOf(counts, counts.errors),
    passHatK: passHatK(passed, attempted),
    passAtK: passAtK(passed, attempted),
    agreement,
    cellAgreement,
    distinctAnswers: answers.length,
    sources,
    partingStep: parting?.step ?? null,
    statuses: Object.fromEntries(statuses.map((same) => [same[0], same.length])),
    steps: spreadOf(samples.flatMap(({ route }) => route?.length ?? [])),
    ms: spreadOf(samples.flatMap(({ ms }) => ms ?? [])),
    usd: costOf(samples, passed),
    attack: attackOf(samples),
    gate,
    ...decide(counts, gate),
  };
}

/** Evals weigh the same, however many trials each had. The curves stop at the fewest. */
function overallOf(evals: [EvalSummary, ...EvalSummary[]]): Overall {
  const rates = evals.map(({ passRate }) => passRate ?? 0);
  const length = evals.reduce((fewest, each) => Math.min(fewest, each.passHatK.length), Infinity);
  const curve = (name: 'passHatK' | 'passAtK'): number[] =>
    Array.from({ length }, (_, k) => mean(evals.map((each) => each[name][k] ?? 0)));
  return {
    agent: evals[0].agent,
    source: evals[0].source,
    evals: evals.length,
    trials: sum(evals.map(({ trials, skipped }) => trials - skipped)),
    errors: sum(evals.map(({ errors }) => errors)),
    passRate: mean(rates),
    standardError: standardError(rates),
    passHatK: curve('passHatK'),
    passAtK: curve('passAtK'),
  };
}

export function isSkipped({ skipped, planned }: EvalSummary): boolean {
  return skipped === planned;
}

function verdictOf(evals: EvalSummary[], missing: number, problems: string[]): Verdict {
  const gated = evals.filter((each) => !isSkipped(each)).map(({ verdict }) => verdict);
  if (gated.includes('fail') || problems.length > 0) return 'fail';
  return gated.includes('inconclusive') || missing > 0 || (evals.length > 0 && gated.length === 0)
    ? 'inconclusive'
    : 'pass';
}

export function summarise(
  samples: readonly Sample[],
  { gate, plan = [], problems = [] }: SummaryOptions = {},
): Summary {
  const evals = groupsOf(samples, plan).map((group) => summariseEval(group, gate));
  const reported = new Set(evals.map(evalKey));
  const absent = plan.filter((entry) => !reported.has(evalKey(entry)));
  const missing = sum(evals.map((each) => each.missing)) + sum(absent.map(({ trials }) => trials));
  const all = [
    ...problems,
    ...absent.map(({ id, trials }) => `${id}: ${counted(trials, 'trial')} missing, and none reported.`),
  ];
  const rated = evals.filter(({ passRate }) => passRate !== null);
  const overall = groupBy(rated, ({ agent, source }) => [agent, source]).map(overallOf);
  return { version: 1, verdict: verdictOf(evals, missing, all), overall, evals, missing, problems: all };
}

/** Every planned trial was judged or skipped, and nothing else went wrong. Report-only mode asks for this and no more. */
export function isComplete({ evals, missing, problems }: Summary): boolean {
  return missing === 0 && problems.length === 0 && evals.every(({ errors }) => errors === 0);
}
