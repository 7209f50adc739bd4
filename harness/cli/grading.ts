// Grades a file of rows, or a saved run again, against a spec. It prints nothing, so scripts can call it too.
import { statSync } from 'node:fs';
import { basename, dirname, relative, resolve } from 'node:path';
import { HarnessError } from '../../agent/contract/errors.ts';
import { taskColumns } from '../../agent/contract/task.ts';
import { chosenJudge } from '../actors/settings.ts';
import { firstCase } from '../cases/case.ts';
import { fillFromSpec } from '../cases/setup.ts';
import { absoluteUrl, isRelative } from '../cases/task.ts';
import { openRun } from '../report/folder.ts';
import { rewriteCsvs } from '../report/write.ts';
import { gradeTable } from '../score/table/grade.ts';
import { loadSpec } from '../spec/load.ts';
import type { Spec } from '../spec/schema.ts';
import { countedTrials } from '../stats/counted.ts';
import { groupByEval } from '../stats/group.ts';
import { sampler } from '../stats/sample.ts';
import { summarise } from '../stats/summary.ts';
import { changesSince, regrade, specFiles } from '../trial/resume.ts';
import { isScored, type SavedTrial, type TableGrade } from '../trial/store/record.ts';
import { findRun, readRun } from '../trial/store/runs.ts';
import { differences, failureCause, tableScore, trialScore } from '../trial/store/score.ts';
import { isTrial, readAllEvents, saveRecord, unlessDamaged } from '../trial/store/trial-files.ts';
import { loadAnswer, loadTruth } from '../truth/load.ts';

export interface GradeOptions {
  /** For a file: the id of the case. The default is the spec's first. */
  case?: string;
  /** For a file: the value of {{seed}}. The default is the spec's first. */
  seed?: string;
  /** For a file: the site that relative addresses mean. */
  url?: string;
  /** For a run: the model that judges the points of a rubric that have no verdict yet. Variable: PROOFRUN_JUDGE. */
  judge?: string;
}

type RegradedTrial = Pick<SavedTrial, 'trial' | 'case' | 'agent' | 'source' | 'outcome' | 'score' | 'cause' | 'dir'> & {
  was?: SavedTrial['outcome'];
};

/** What `proofrun grade --json` prints. */
export interface GradeResult extends ReturnType<typeof differences> {
  version: 1;
  passed: boolean;
  /** A file's F1 of cells, or the mean score of a run's graded trials. */
  score?: number;
  cells: TableGrade['cells'];
  misordered?: string;
  trials?: RegradedTrial[];
  /** For a run: how many of the eval's planned trials have no record. With any, the run does not pass. */
  missingTrials?: number;
  /** For a run: how many trials came after a sequential gate was settled. They are left out of `trials`. */
  notNeeded?: number;
  warnings: string[];
}

/** The result, and what it was worked out from: the file's table, or the run's trials. */
type Grading = { result: GradeResult } & ({ table: TableGrade } | { trials: SavedTrial[] });

function totals(graded: Pick<SavedTrial, 'rows' | 'table'>[]) {
  const tables = graded.flatMap(({ table, rows }) => (table ? [{ ...table.cells, ...differences(table, rows) }] : []));
  const sum = (field: 'total' | 'matched'): number => tables.reduce((soFar, table) => soFar + table[field], 0);
  return {
    cells: { total: sum('total'), matched: sum('matched') },
    wrong: tables.flatMap(({ wrong }) => wrong),
    missing: tables.flatMap(({ missing }) => missing),
    extra: tables.flatMap(({ extra }) => extra),
  };
}

async function gradeFile(spec: Spec, file: string, options: GradeOptions): Promise<Grading> {
  const name = relative('.', spec.file);
  if (spec.expect.rows === undefined) throw new HarnessError(`${name} has no expect.rows to grade a file against.`);
  if (spec.expect.rows === 'module')
    throw new HarnessError(
      `${name} gets its ground truth from its module while a trial runs, so it can grade only a saved run.`,
    );
  const seed = options.seed ?? spec.seeds?.[0];
  const { vars } = firstCase(spec, options.case);
  const source = fillFromSpec(spec, spec.expect.rows, { ...vars, ...(seed !== undefined && { seed }) });
  const start = spec.task.url ?? options.url;
  const site = options.url && absoluteUrl(options.url);
  const baseUrl = start === undefined || (isRelative(start) && !site) ? undefined : absoluteUrl(start, site);
  const columns = taskColumns(spec.task);
  const place = `${name}:${spec.locate('expect', 'rows').line}`;
  const truth = await loadTruth(source, { dir: dirname(spec.file), columns, baseUrl, place });
  const rows = await loadAnswer(resolve(file), { dir: '.', columns, baseUrl });

  const { key, ordered, tolerance } = spec.expect;
  const table = gradeTable(truth, rows, { columns, key, ordered, tolerance });
  const { passed, misordered } = table;
  const found = { ...totals([{ table, rows }]), misordered, warnings: truth.warnings };
  return { table, result: { version: 1, passed, score: tableScore(table), ...found } };
}

/** A module's checks need the live site, so they are never run again. */
function runWarnings(spec: Spec, saved: SavedTrial[]): string[] {
  const changes = [...new Set(saved.flatMap((trial) => changesSince(spec, trial)))].join(', ');
  const { moduleHash } = specFiles(spec);
  const earlier = saved.filter((trial) => trial.spec?.moduleHash !== moduleHash);
  const names = new Set(earlier.flatMap(({ module }) => (module?.checks ?? []).map(({ name }) => name)));
  return [
    ...(changes ? [`the spec has changed since these trials ran, which grading cannot make up for: ${changes}.`] : []),
    ...[...names].map((name) => `the check "${name}" is from the earlier module. Run the eval again to renew it.`),
  ];
}

/** Counts as `proofrun stats` does. One trial's folder is graded by itself, so it lacks nothing. */
function countMissing(id: string, dir: string, saved: SavedTrial[]): number {
  if (isTrial(dir)) return 0;
  const { manifest, trialFolders } = openRun(dir);
  const counted = new Set(trialFolders);
  const samples = saved.filter((trial) => counted.has(basename(trial.dir))).map(sampler());
  return summarise(samples, { plan: manifest?.plan?.filter((each) => each.id === id) }).missing;
}

function withoutNotNeeded(trials: SavedTrial[]): SavedTrial[] {
  const toSample = sampler();
  const bySample = new Map(trials.map((trial) => [toSample(trial), trial]));
  for (const group of groupByEval([...bySample.keys()]))
    for (const sample of countedTrials(group).notNeeded) bySample.delete(sample);
  return [...bySample.values()];
}

async function gradeRun(spec: Spec, run: string, options: GradeOptions): Promise<Grading> {
  const damage: string[] = [];
  const onDamage = (message: string): void => void damage.push(message);
  const saved = readRun(run, onDamage)
    .filter(({ id }) => id === spec.id)
    .filter((trial) => !isScored(trial) || unlessDamaged(() => readAllEvents(trial.dir), onDamage));
  if (saved.length === 0)
    throw new HarnessError([`${run} holds no trial of the eval "${spec.id}".`, ...damage].join('\n'));
  const warnings = [
    ...damage.map((message) => `a trial counts as missing, because ${message}`),
    ...runWarnings(spec, saved),
  ];
  // Every trial is scored before any is saved, so that broken ground truth leaves the run as it was.
  const fresh: SavedTrial[] = [];
  for (const trial of saved) fresh.push(await regrade(spec, trial, chosenJudge(options.judge)));
  for (const trial of fresh.filter(isScored)) saveRecord(trial.dir, trial);
  for (const dir of new Set(saved.map((trial) => dirname(trial.dir)))) rewriteCsvs(dir);

  const needed = withoutNotNeeded(fresh);
  const before = new Map(saved.map(({ dir, outcome }) => [dir, outcome]));
  const trials = needed.map((trial): RegradedTrial => {
    const { agent, source, outcome, dir } = trial;
    const verdict = { outcome, was: before.get(dir), score: trialScore(trial), cause: failureCause(trial) };
    return { trial: trial.trial, case: trial.case, agent, source, ...verdict, dir };
  });
  // A damaged record does not say which eval it is of, so it may be of this one.
  const missingTrials = Math.max(countMissing(spec.id, findRun(run) ?? run, fresh), damage.length);
  const passed = missingTrials === 0 && needed.every(({ outcome }) => outcome === 'pass');
  const scores = trials.flatMap(({ score }) => score ?? []);
  const score = scores.length > 0 ? scores.reduce((sum, each) => sum + each) / scores.length : undefined;
  const counts = { missingTrials, notNeeded: fresh.length - needed.length };
  return { trials: needed, result: { version: 1, passed, score, ...totals(needed), trials, ...counts, warnings } };
}

export async function gradeSubject(specFile: string, subject: string, options: GradeOptions): Promise<Grading> {
  const spec = loadSpec(specFile);
  const isRun = statSync(findRun(subject) ?? subject, { throwIfNoEntry: false })?.isDirectory();
  return isRun ? gradeRun(spec, subject, options) : gradeFile(spec, subject, options);
}

/** `subject` is a CSV, JSON or xlsx file, or a saved run, whose records are then updated. Throws if it cannot judge. */
export async function grade(spec: string, subject: string, options: GradeOptions = {}): Promise<GradeResult> {
  if (typeof spec !== 'string' || typeof subject !== 'string')
    throw new HarnessError('grade() takes the path of a spec, and the path of a file of rows or of a saved run.');
  return (await gradeSubject(spec, subject, options)).result;
}
