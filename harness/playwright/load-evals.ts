// Turns specs into Playwright tests: one for each trial.
import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { TestDetails, TestInfo } from '@playwright/test';
import { HarnessError } from '../../agent/contract/errors.ts';
import { failureMessage } from '../report/terminal.ts';
import { HOOK_SECONDS } from '../cases/module.ts';
import { trialCount } from '../actors/settings.ts';
import { caseForTrial, casesOf, underCondition, variantsOf, type Case } from '../cases/case.ts';
import { checkConditionNames, conditionsOf } from '../cases/conditions.ts';
import { rowsOf } from '../cases/rows.ts';
import { JUDGE_SECONDS } from '../trial/judge.ts';
import { runTrial, type TrialOptions } from '../trial/run.ts';
import { currentRunId } from '../trial/store/runs.ts';
import { nameOf, type Condition } from '../spec/conditions.ts';
import { displayPath } from '../spec/file.ts';
import { findSpecs, lockName, type BrokenSpec } from '../spec/load.ts';
import { MAX_TRIALS, type Spec } from '../spec/schema.ts';
import { lendBrowserToWorkers } from '../stage/process/lend-browser.ts';
import { dependOnSpecs } from './changed-private.ts';
import { failedTrials } from './failure-cost.ts';
import type { TrialFixture } from './fixtures.ts';
import { presentTrial } from './present.ts';
import { planAnnotation } from './reporter-plan.ts';
import { StoppingRule } from './stopping.ts';
import { allowTimeFor } from './timeout.ts';

interface EvalTrial {
  title: string;
  details: TestDetails;
  run: (fixtures: { _proofrunTrial: TrialFixture }, testInfo: TestInfo) => Promise<void>;
}

interface LoadOptions {
  /** Overrides each spec's `trials`. PROOFRUN_TRIALS overrides this. */
  trials?: number;
}

/** An eval's trials are numbered through all its rows, first in the baseline and then under each condition. */
interface TrialPlan {
  planned: number;
  /** How many trials each row has in the baseline, and how many all rows have. Each condition has as many again. */
  repeats: number;
  perCondition: number;
  conditions: Condition[];
}

function planTrials(spec: Spec, override?: number): TrialPlan {
  const repeats = override ?? spec.trials ?? variantsOf(spec).length;
  const perCondition = repeats * Math.max(1, rowsOf(spec).size);
  const conditions = conditionsOf(spec);
  const planned = perCondition * (1 + conditions.length);
  if ((spec.cases || conditions.length > 0) && planned > MAX_TRIALS)
    throw new HarnessError(
      `${displayPath(spec.file)}: its ${spec.cases ? 'cases' : 'conditions'} make ${planned} trials, and the limit is ${MAX_TRIALS}. Lower trials, or split the cases.`,
    );
  return { planned, repeats, perCondition, conditions };
}

/** The number of the baseline's nth trial. With --repeat-each, the whole plan comes again. */
function baselineNumber(nth: number, { planned, perCondition }: TrialPlan): number {
  return Math.floor((nth - 1) / perCondition) * planned + ((nth - 1) % perCondition) + 1;
}

function trialTitle({ evalId, id, label, under }: Case, repeat: number, { repeats }: TrialPlan): string {
  const parts = [evalId, under && `under ${nameOf(under.condition)}`, id !== undefined && `case ${id}`];
  const name = parts.filter(Boolean).join(' › ');
  if (repeats === 1) return name;
  return `${name} › trial ${repeat} of ${repeats}${label ? ` (${label})` : ''}`;
}

const playwrightTags = (tags: string[] = []): string[] => tags.map((tag) => `@${tag.replace(/^@/, '')}`);

/** An error that points at the spec, where the user can act on it, and not into Proofrun. */
function failureAt(spec: Spec, message: string): Error {
  const { file, line, column } = spec.locate('expect');
  return Object.assign(new Error(message), { stack: `Error: ${message}\n    at ${file}:${line}:${column}` });
}

/** A spec that does not load is a test that fails, so that the other specs still run. */
function brokenTrial({ id, file, tags, error }: BrokenSpec): EvalTrial {
  return {
    title: `${id} › ${displayPath(file)} does not load`,
    details: { tag: playwrightTags(tags) },
    run: () => Promise.reject(Object.assign(new Error(error), { stack: `Error: ${error}` })),
  };
}

function evalTrial(spec: Spec, cases: Case[], trial: number, plan: TrialPlan, stopping?: StoppingRule): EvalTrial {
  const { planned, repeats, perCondition, conditions } = plan;
  const condition = conditions[Math.ceil(trial / perCondition) - 2];
  // Each condition takes the cases in the same order as the baseline, so that their rates can be compared.
  const first = ((trial - 1) % perCondition) + 1;
  const repeatOf = (nth: number): number => Math.ceil((nth * repeats) / perCondition);
  const caseAt = (nth: number): Case => underCondition(caseForTrial(cases, nth), condition, repeatOf(nth));
  const testCase = caseAt(first);
  const labels = { id: spec.id, case: testCase.id, condition: condition && nameOf(condition) };
  const sizes = {
    seeds: spec.seeds && new Set(spec.seeds).size,
    wordings: spec.paraphrases && spec.paraphrases.length + 1,
  };
  return {
    title: trialTitle(testCase, repeatOf(first), plan),
    details: {
      tag: playwrightTags(spec.tags),
      lock: lockName(spec),
      annotation: planAnnotation({ ...labels, trial, planned, ...sizes }),
    },
    async run({ _proofrunTrial }, testInfo) {
      const { options, running, hooks } = _proofrunTrial;
      const { within = 0, rubric } = spec.expect;
      allowTimeFor(spec.task, testInfo, (spec.module ? 7 * HOOK_SECONDS : 0) + within + (rubric ? JUDGE_SECONDS : 0));
      const number = testInfo.repeatEachIndex * planned + trial;
      const trialOptions: TrialOptions = {
        ...options,
        browsers: await hooks.carryInto(options.browsers),
        trial: number,
        planned: testInfo.project.repeatEach * planned,
        test: testInfo.titlePath.slice(0, -1).join(' › '),
        // A retry keeps a pass or a failure from the first attempt, so only a harness error is run again.
        earlier: process.env.PROOFRUN_RUN || testInfo.retry > 0 ? 'keep' : 'replace',
      };
      const nth = testInfo.repeatEachIndex * perCondition + first;
      const skip = condition ? undefined : stopping?.reasonToSkip(nth, trialOptions, testInfo);
      const done = runTrial(caseAt(nth), { ...trialOptions, skip });
      running.push(done);
      const saved = await done;
      await presentTrial(saved, testInfo);
      testInfo.skip(saved.outcome === 'skipped', saved.error);
      if (saved.outcome === 'fail') failedTrials.add(testInfo);
      if (saved.outcome !== 'pass') throw failureAt(spec, failureMessage(saved));
    },
  };
}

/** The folder and those above it, up to the nearest one with a package.json. */
function foldersUp(dir: string): string[] {
  const isTop = existsSync(resolve(dir, 'package.json')) || dir === dirname(dir);
  return isTop ? [dir] : [dir, ...foldersUp(dirname(dir))];
}

/** A relative path is looked for from the current folder upwards, and then from the calling file's folder upwards. */
function locate(path: string | URL): string {
  if (path instanceof URL) return fileURLToPath(path);
  const folders = [resolve('.'), dirname(callerFile() ?? resolve('x'))].flatMap(foldersUp);
  return folders.map((folder) => resolve(folder, path)).find(existsSync) ?? path;
}

function callerFile(): string | undefined {
  const files = [...(new Error().stack ?? '').matchAll(/^\s+at (?:.* \()?(.+?):\d+:\d+\)?$/gm)].map(([, file = '']) =>
    file.startsWith('file:') ? fileURLToPath(file) : file,
  );
  return files.find((file) => file !== files[0]);
}

/** `paths` are specs, or folders that are searched for NAME.eval.yaml. */
export function loadEvals(paths: string | URL | (string | URL)[], options: LoadOptions = {}): EvalTrial[] {
  const override =
    trialCount(process.env.PROOFRUN_TRIALS, 'PROOFRUN_TRIALS') ?? trialCount(options.trials, 'The option "trials"');
  // The run gets its id in the process that loads the tests, so that every worker inherits the same one.
  currentRunId();
  lendBrowserToWorkers();
  const { specs, broken } = findSpecs([paths].flat().map(locate), (spec) => planTrials(spec, override));
  // A spec that does not load may be the one with the rule that is named.
  if (broken.length === 0) checkConditionNames(specs);
  dependOnSpecs([...specs, ...broken]);
  const trials = specs.flatMap((spec) => {
    const cases = casesOf(spec);
    const plan = planTrials(spec, override);
    const stopping = spec.gate?.sequential ? new StoppingRule(spec, (nth) => baselineNumber(nth, plan)) : undefined;
    return Array.from({ length: plan.planned }, (_, index) => evalTrial(spec, cases, index + 1, plan, stopping));
  });
  return [...broken.map(brokenTrial), ...trials];
}
