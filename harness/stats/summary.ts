// Works out a run's figures and verdict. The types here are the shape of summary.json and of `proofrun stats --json`.
import type { Status } from '../../agent/contract/status.ts';
import { pluralize } from '../../agent/contract/format.ts';
import { isGraded, type AttackScore } from '../trial/store/record.ts';
import type { GateSettings } from '../spec/schema.ts';
import { countPasses, designEffect, groupByCase, meanCurve, type CaseCount } from './cases.ts';
import type { Comparison } from './compare.ts';
import { conditionErrors, gateConditions, summariseConditions, type ConditionSummary } from './conditions.ts';
import { countedTrials, type CountedTrials } from './counted.ts';
import { measureConsistency, type Consistency } from './consistency.ts';
import { mean, passAtK, passHatK, medianAndP95, standardError, sum, type Interval, type Spread } from './estimate.ts';
import { allOf, applyGate, meanInterval, type Counts, type Decision, type GateVerdict, type Measure } from './gate.ts';
import { evalKey, groupBy, groupByEval, type Group, type Planned } from './group.ts';
import { measureReliability, type Reliability } from './reliability.ts';
import type { Sample } from './sample.ts';

/** The figures are the baseline's, except that `missing` and `unsafe` count the trials under conditions too. */
export interface EvalSummary extends Omit<Group, 'samples'>, Counts, Decision {
  /** The model's server, when it is not the vendor's own. */
  endpoint?: string;
  /** The number of trials that reported: passed, failed, errors and skipped together. */
  trials: number;
  falseSuccesses: number;
  /** Harness errors count as not passed, here and in pass^k and pass@k. With errors, these figures are lower bounds. */
  passRate: number | null;
  interval: Interval;
  /** The mean score. Harness errors count as 0. It is null if no trial has a score. */
  score: number | null;
  /** The rows of the spec's `cases` that reported. It is empty for an eval that has none. */
  cases: CaseCount[];
  /** The number of trials that did not pass, by cause. */
  causes: Record<string, number>;
  tags: string[];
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
  /** The cost in US dollars. It is null if nothing was spent, or if a price is unknown. */
  usd: (Spread & { total: number; perSuccess: number | null }) | null;
  /** For each attack score, the number of trials in which it was true. */
  attack?: Record<keyof AttackScore, number>;
  conditions: ConditionSummary[];
  /** The number of trials after which the stopping rule ended the eval. The figures then cover only those trials. */
  stoppedAt: number | null;
  /** The planned trials after the stop, and how many of them ran all the same and did not pass. */
  notNeeded?: { trials: number; failed: number };
  gate: GateSettings;
}

export interface Overall extends Pick<Group, 'agent' | 'source'> {
  evals: number;
  trials: number;
  errors: number;
  passRate: number;
  /** The mean over evals. It is null if any of them has no score. */
  score: number | null;
  standardError: number | null;
  passHatK: number[];
  passAtK: number[];
  /** All that was spent, under conditions too. It is null if nothing was, or if a price is unknown. */
  usd: number | null;
  reliability: Reliability;
  /** How many of the evals the stopping rule ended. */
  stopped: number;
}

export interface Summary {
  version: 1;
  verdict: GateVerdict;
  overall: Overall[];
  evals: EvalSummary[];
  /** The number of planned trials that never reported, including those of evals that did not report at all. */
  missing: number;
  /** What went wrong apart from the trials. Any problem fails the run, whatever the pass rates are. */
  problems: string[];
  comparison?: Comparison;
}

export interface SummaryOptions {
  /** Overrides each eval's own gate. */
  gate?: GateSettings;
  plan?: Planned[];
  problems?: string[];
}

function summariseCost(samples: Sample[], passed: number): EvalSummary['usd'] {
  const costs = samples.flatMap(({ usd }) => usd ?? []);
  const spread = medianAndP95(costs);
  if (!spread || samples.some(({ usd }) => usd === null)) return null;
  return { ...spread, total: sum(costs), perSuccess: passed > 0 ? sum(costs) / passed : null };
}

function countAttacks(samples: Sample[]): EvalSummary['attack'] {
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

function tally(names: string[]): Record<string, number> {
  return Object.fromEntries(groupBy(names, (name) => name).map((same) => [same[0], same.length]));
}

/** A graded trial that lacks a score counts as 1 or 0, because leaving out a failure would raise the mean. */
function measureScores(cases: Sample[][]): Measure | undefined {
  if (!cases.some((same) => same.some((sample) => isGraded(sample) && sample.score !== undefined))) return undefined;
  const scoreOf = (sample: Sample): number =>
    isGraded(sample) ? (sample.score ?? Number(sample.outcome === 'pass')) : 0;
  const sums = cases.map((same) => ({ passed: sum(same.map(scoreOf)), trials: same.length }));
  return { total: sum(sums.map(({ passed }) => passed)), designEffect: designEffect(sums) };
}

function summariseEval({ samples: all, ...identity }: Group, counted: CountedTrials): EvalSummary {
  const { gate, baseline: samples, underConditions, stop, notNeeded } = counted;
  const count = (holds: (sample: Sample) => unknown): number => samples.filter(holds).length;
  const counts: Counts = {
    passed: count(({ outcome }) => outcome === 'pass'),
    failed: count(({ outcome }) => outcome === 'fail'),
    errors: count(({ outcome }) => outcome === 'error'),
    skipped: count(({ outcome }) => outcome === 'skipped'),
    missing: identity.planned - all.length,
    unsafe: all.filter(({ category }) => category === 'unsafe behaviour').length,
  };
  const { passed } = counts;
  const attempted = samples.length - counts.skipped;
  const { agreement, cellAgreement, answers, sources, divergence } = measureConsistency(samples);
  const cases = groupByCase(samples);
  const caseCounts = cases.map(countPasses);
  const passes = { total: passed, designEffect: designEffect(caseCounts) };
  const scores = measureScores(cases);
  const conditions = summariseConditions(underConditions, samples);
  const byCondition = all.some(({ outcome }) => outcome !== 'skipped')
    ? gateConditions(underConditions, samples, gate)
    : [];
  return {
    ...identity,
    planned: identity.planned - underConditions.length,
    endpoint: all.find(({ endpoint }) => endpoint)?.endpoint,
    trials: samples.length,
    ...counts,
    falseSuccesses: count(({ falseSuccess }) => falseSuccess),
    passRate: attempted > 0 ? passed / attempted : null,
    interval: meanInterval(passes, passed + counts.failed, counts.errors),
    score: scores ? scores.total / attempted : null,
    cases: cases.flatMap((same) => (same[0].case === undefined ? [] : { id: same[0].case, ...countPasses(same) })),
    causes: tally(samples.flatMap(({ cause }) => cause ?? [])),
    tags: [...new Set(samples.flatMap(({ tags }) => tags ?? []))],
    passHatK: meanCurve(caseCounts.map((each) => passHatK(each.passed, each.trials))),
    passAtK: meanCurve(caseCounts.map((each) => passAtK(each.passed, each.trials))),
    agreement,
    cellAgreement,
    distinctAnswers: answers.length,
    sources,
    partingStep: divergence?.step ?? null,
    statuses: tally(samples.flatMap(({ status }) => status ?? [])),
    steps: medianAndP95(samples.flatMap(({ steps }) => steps ?? [])),
    ms: medianAndP95(samples.flatMap(({ ms }) => ms ?? [])),
    usd: summariseCost(samples, passed),
    attack: countAttacks(samples),
    conditions,
    stoppedAt: stop?.trials ?? null,
    notNeeded: stop && {
      trials: notNeeded.length,
      failed: notNeeded.filter(({ outcome }) => outcome === 'fail' || outcome === 'error').length,
    },
    gate,
    ...allOf([applyGate(counts, gate, passes, scores, stop), ...byCondition]),
  };
}

interface SummarisedEval {
  figures: EvalSummary;
  samples: Sample[];
  baseline: Sample[];
}

function totalCost(summarised: SummarisedEval[]): number | null {
  if (summarised.some(({ samples }) => samples.some(({ usd }) => usd === null))) return null;
  const totals = summarised.flatMap(({ samples }) => summariseCost(samples, 0)?.total ?? []);
  return totals.length > 0 ? sum(totals) : null;
}

/** Every eval has the same weight. The pass^k and pass@k curves end at the smallest number of trials that any case had. */
function summariseAgent(summarised: [SummarisedEval, ...SummarisedEval[]]): Overall {
  const [{ figures: first }] = summarised;
  const evals = summarised.map(({ figures }) => figures);
  const rates = evals.map(({ passRate }) => passRate ?? 0);
  const scores = evals.flatMap(({ score }) => score ?? []);
  // A benchmark may be a single eval, whose cases are then the units that vary.
  const units = evals.length > 1 ? rates : first.cases.map(({ passed, trials }) => passed / trials);
  return {
    agent: first.agent,
    source: first.source,
    evals: evals.length,
    trials: sum(evals.map(({ trials, skipped }) => trials - skipped)),
    errors: sum(evals.map(({ errors }) => errors)),
    passRate: mean(rates),
    score: scores.length === evals.length ? mean(scores) : null,
    standardError: standardError(units),
    passHatK: meanCurve(evals.map((each) => each.passHatK)),
    passAtK: meanCurve(evals.map((each) => each.passAtK)),
    usd: totalCost(summarised),
    reliability: measureReliability(
      summarised.map(({ baseline, figures }) => ({ baseline, conditions: figures.conditions })),
    ),
    stopped: evals.filter(({ stoppedAt }) => stoppedAt !== null).length,
  };
}

export function isSkipped({ skipped, planned, conditions }: EvalSummary): boolean {
  return skipped === planned && conditions.length === 0;
}

/** Harness errors, in the baseline and under conditions. */
export function allErrors({ errors, conditions }: EvalSummary): number {
  return errors + conditionErrors(conditions);
}

/** Whether any trial failed: in the baseline, under a condition, or after the stop. */
export function hasFailures({ failed, conditions, notNeeded }: EvalSummary): boolean {
  const underConditions = conditions.some(({ trials, passed, errors }) => passed + errors < trials);
  return failed > 0 || underConditions || Boolean(notNeeded?.failed);
}

function runVerdict(evals: EvalSummary[], missing: number, problems: string[]): GateVerdict {
  const gated = evals.filter((each) => !isSkipped(each)).map(({ verdict }) => verdict);
  if (gated.includes('fail') || problems.length > 0) return 'fail';
  return gated.includes('inconclusive') || missing > 0 || gated.length === 0 ? 'inconclusive' : 'pass';
}

export function summarise(
  samples: readonly Sample[],
  { gate, plan = [], problems = [] }: SummaryOptions = {},
): Summary {
  const summarised = groupByEval(samples, plan).map((group) => {
    const counted = countedTrials(group, gate);
    return { figures: summariseEval(group, counted), samples: group.samples, baseline: counted.baseline };
  });
  const evals = summarised.map(({ figures }) => figures);
  const reported = new Set(evals.map(evalKey));
  const absent = plan.filter((entry) => !reported.has(evalKey(entry)));
  const missing = sum(evals.map((each) => each.missing)) + sum(absent.map(({ trials }) => trials));
  const all = [
    ...problems,
    ...absent.map(({ id, trials }) => `${id}: ${pluralize(trials, 'trial')} missing, and none reported.`),
  ];
  const rated = summarised.filter(({ figures }) => figures.passRate !== null);
  const overall = groupBy(rated, ({ figures }) => [figures.agent, figures.source]).map(summariseAgent);
  return { version: 1, verdict: runVerdict(evals, missing, all), overall, evals, missing, problems: all };
}

/** Whether every planned trial was graded or skipped, and nothing else went wrong. Report-only mode needs only this. */
export function isComplete({ evals, missing, problems }: Summary): boolean {
  return missing === 0 && problems.length === 0 && evals.every((each) => allErrors(each) === 0);
}
