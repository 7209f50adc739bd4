// Uses a saved trial again: decides whether a resumed run can keep it, and scores it against the spec as it is now.
import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { withScheme } from '../../agent/browser/address.ts';
import { HarnessError } from '../../agent/contract/errors.ts';
import { taskColumns, type Task } from '../../agent/contract/task.ts';
import { chooseActor } from '../actors/choose.ts';
import type { Settings } from '../actors/settings.ts';
import { variantsOf } from '../cases/case.ts';
import { rowsOf } from '../cases/rows.ts';
import { isRelative } from '../cases/task.ts';
import { fillFromSpec, loadExpectation, trialVariables } from '../cases/setup.ts';
import { scoreTrial } from '../score/index.ts';
import { playbookHash } from '../spec/playbook.ts';
import { checksNothing } from '../spec/check-rules.ts';
import { BASELINE } from '../spec/conditions.ts';
import type { Spec } from '../spec/schema.ts';
import { orUndefined } from '../stage/cleanup.ts';
import { judgeAnswer } from './judge.ts';
import { isGraded, isScored, type SavedTrial, type TrialIdentity, type TrialRecord } from './store/record.ts';
import { artifactReader, DamageError, readAllEvents, unlessDamaged } from './store/trial-files.ts';

/** The parts of a task that change what an agent does, so that scoring again cannot make up for a change. */
const INSTRUCTIONS = ['goal', 'rowCount', 'evidence', 'allow', 'readOnly'] as const;
/** A trial's number stands for another case once the number of trials has changed. */
const CASE_KEYS = ['case', 'vars', 'seed', 'paraphrase', 'conditionSeed'] as const;

function hashFile(file: string | undefined): string | undefined {
  if (file === undefined || !statSync(file, { throwIfNoEntry: false })?.isFile()) return undefined;
  return createHash('sha256').update(readFileSync(file)).digest('hex');
}

/** The files that a trial depends on, with their hashes. `playbook` is given only if one acts. */
export function specFiles(spec: Spec, playbook?: string): NonNullable<TrialIdentity['spec']> {
  return {
    file: relative('.', spec.file),
    hash: spec.hash,
    playbookHash: playbook && playbookHash(playbook),
    moduleHash: hashFile(spec.module && resolve(dirname(spec.file), spec.module)),
  };
}

/** Ports are not compared, because a site that is started for the run may get another one each time. */
function ranOnSameSite(earlier: TrialRecord, { url }: Task, baseURL = ''): boolean {
  const usesBaseUrl = url !== undefined && isRelative(url) && !url.startsWith('{{');
  return !usesBaseUrl || URL.parse(earlier.task.url ?? '')?.hostname === URL.parse(baseURL)?.hostname;
}

/** A paid result is not thrown away for a model that cannot be loaded now, as when its key is unset. */
function ranWithSameAgent({ agentHash }: TrialRecord, settings: Settings): boolean {
  if (agentHash === undefined) return true;
  const actor = orUndefined(() => chooseActor(settings));
  return actor === undefined || actor.identity.agentHash === agentHash;
}

/** Whether an earlier result can stand for this trial, so that the trial is not paid for twice. */
export function canKeep(
  earlier: TrialRecord,
  now: TrialIdentity,
  { spec, settings, baseURL }: { spec: Spec; settings: Settings; baseURL?: string },
): boolean {
  const hashes = ({ spec: files }: TrialIdentity): unknown => [files?.hash, files?.playbookHash, files?.moduleHash];
  const sameFiles = isDeepStrictEqual(hashes(earlier), hashes(now));
  const sameCase = CASE_KEYS.every((key) => isDeepStrictEqual(earlier[key], now[key]));
  const sameCondition = (earlier.condition ?? BASELINE) === now.condition;
  const samePrompt = !settings.model || earlier.settings?.instructions === (settings.instructions || undefined);
  const sourceAllowed = settings.require === undefined || settings.require === earlier.source;
  // A harness error that follows a failed check, in teardown for example, must not give the agent another try.
  const hasResult = isGraded(earlier) || earlier.checks.some(({ outcome }) => outcome === 'fail');
  const sameSite = ranOnSameSite(earlier, spec.task, baseURL);
  return (
    sameFiles &&
    sameCase &&
    sameCondition &&
    samePrompt &&
    sourceAllowed &&
    hasResult &&
    sameSite &&
    ranWithSameAgent(earlier, settings)
  );
}

function describeColumns(task: Task): string {
  const columns = Object.entries(taskColumns(task)).map(([name, { type }]) => `${name} (${type})`);
  return columns.sort().join(', ') || 'none';
}

/** A trial is graded with the variables in its record, so cases that cannot be read any more do not stop the grading. */
function rowChanges(spec: Spec, { case: id, vars }: SavedTrial): string[] {
  if (id === undefined) return [];
  try {
    return isDeepStrictEqual(rowsOf(spec).get(id)?.vars, vars) ? [] : [`the row of case ${id}`];
  } catch (error) {
    if (!(error instanceof HarnessError)) throw error;
    return ['cases, which cannot be read now'];
  }
}

/** Lists the changed spec keys that need a new trial, not just new scores. Throws if the columns have changed. */
export function changesSince(spec: Spec, trial: SavedTrial): string[] {
  if (!isGraded(trial)) return [];
  const written = variantsOf(spec).find(({ paraphrase }) => paraphrase === trial.paraphrase)?.task ?? spec.task;
  const now = fillFromSpec(spec, written, trialVariables(trial));
  const then = trial.task;
  if (describeColumns(now) !== describeColumns(then))
    throw new HarnessError(
      `${trial.dir} was asked for the columns ${describeColumns(then)}, and the spec has ${describeColumns(now)}. Run the eval again.`,
    );
  const changes = INSTRUCTIONS.filter((key) => !isDeepStrictEqual(now[key], then[key])).map((key) => `task.${key}`);
  if (now.url !== undefined && URL.parse(withScheme(now.url), then.url)?.href !== then.url) changes.push('task.url');
  if (specFiles(spec).moduleHash !== trial.spec?.moduleHash) changes.push('module');
  return [...changes, ...rowChanges(spec, trial)];
}

/** Scores a saved trial again, and saves nothing. A harness error or a trial that never ran comes back as it is. */
export async function regrade(spec: Spec, trial: SavedTrial, judge?: string): Promise<SavedTrial> {
  if (!isScored(trial)) return trial;
  if (checksNothing(spec.expect) && !trial.module?.checks)
    throw new HarnessError(`${trial.dir} holds no check from a module, so this spec cannot grade it.`);
  if (spec.expect.rows === 'module' && !trial.module?.rows)
    throw new HarnessError(`${trial.dir} holds no rows from a module, so this spec cannot grade it.`);
  const log = { events: readAllEvents(trial.dir), read: artifactReader(trial.dir) };
  const expectation = await loadExpectation(spec, trial);
  const judgements = await judgeAnswer(trial, { rubric: expectation.expect?.rubric, judge });
  const scored = await scoreTrial({ ...trial, judgements }, log, expectation);
  return { ...scored, gate: spec.gate, tags: spec.tags, dir: trial.dir };
}

function assertIntact({ dir, artifacts }: SavedTrial): true {
  readAllEvents(dir);
  const changed = artifacts.find(({ path, sha256 }) => hashFile(join(dir, path)) !== sha256);
  if (changed) throw new DamageError(`${join(dir, changed.path)} is damaged or gone.`);
  return true;
}

/**
 * Returns the result that a resumed run keeps, or undefined if the trial must run again. Damaged evidence cannot be
 * scored: a pass then runs again, and a failure stands as it is, so that damage gives the agent no second try.
 */
export async function keptResult(spec: Spec, earlier: SavedTrial, judge?: string): Promise<SavedTrial | undefined> {
  if (!isScored(earlier) || unlessDamaged(() => assertIntact(earlier))) return regrade(spec, earlier, judge);
  return earlier.outcome === 'fail' ? earlier : undefined;
}
