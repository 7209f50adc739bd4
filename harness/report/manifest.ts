// The two files in which the reporter saves what the trials' records cannot say: manifest.json and tests.json.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Type, type Static, type TSchema } from '@sinclair/typebox';
import { HarnessError, errorMessage } from '../../agent/contract/errors.ts';
import { mapOf, oneOf, optional } from '../../agent/contract/schema.ts';
import { SourceSchema } from '../../agent/contract/status.ts';
import { validate } from '../../agent/contract/validate.ts';
import type { Sample } from '../stats/sample.ts';
import { writeAtomically } from '../trial/store/disk.ts';
import type { TrialRecord } from '../trial/store/record.ts';

export const MANIFEST_FILE = 'manifest.json';
export const TESTS_FILE = 'tests.json';

// Every object here accepts unknown keys, so that this release can read what a later one adds.
const Strings = Type.Array(Type.String());
const actorFields = { id: Type.String(), agent: Type.String(), source: SourceSchema };
const agentVersionFields = { agentHash: optional(Type.String()), agentFiles: optional(mapOf(Type.String())) };
const TrialSchema = Type.Object({
  ...actorFields,
  trial: Type.Integer(),
  outcome: oneOf(['pass', 'fail', 'error', 'skipped']),
});

const ManifestSchema = Type.Object({
  version: Type.Literal(1),
  run: optional(Type.String()),
  startedAt: optional(Type.String()),
  /** This is absent while the run goes on, and stays absent if the run is killed. */
  endedAt: optional(Type.String()),
  versions: optional(mapOf(Type.String())),
  /** The name and version of each browser that ran a trial. */
  browsers: optional(Strings),
  reportOnly: optional(Type.Boolean()),
  /** How many trials each eval was to have, after filters such as -g, and over all merged shards. */
  plan: Type.Array(Type.Object({ id: Type.String(), project: optional(Type.String()), trials: Type.Integer() })),
  /** The settings and file hashes that each eval ran with. */
  evals: optional(Type.Array(Type.Object({ ...actorFields, ...agentVersionFields, seeds: Strings }))),
  /** One line for each thing that fails the run whatever its pass rates are. */
  problems: Strings,
  /** The full text of the problems that belong to no test, such as a spec that did not load. */
  errors: optional(Strings),
  /** Trial folders that must not be counted, such as those of retries. */
  ignored: Strings,
  /** Trials whose tests ended without saving a record. */
  unrecorded: Type.Array(Type.Unsafe<Sample>(TrialSchema)),
});
export type Manifest = Static<typeof ManifestSchema>;

const TestSchema = Type.Object({
  suite: Type.String(),
  name: Type.String(),
  /** True if loadEvals made the test, and false for an ordinary Playwright test. */
  isEval: Type.Boolean(),
  /** How the test ended for Playwright. For an eval, reports show the outcome of its trial instead. */
  outcome: oneOf(['pass', 'fail', 'skipped']),
  ms: Type.Number(),
  errors: Type.String(),
  /** Set if the test failed for a reason other than its trial's outcome, such as a hook that threw. */
  problem: optional(Type.String()),
  /** The folders of the trials that the test ran. */
  trials: Strings,
  /** True if the test's worker died during the trial, so that the trial's record does not hold the cause. */
  workerDied: optional(Type.Boolean()),
  /** The record to show if the trial saved none, or if a retry has overwritten it. */
  standIn: optional(Type.Unsafe<TrialRecord>(TrialSchema)),
  /** True if a resumed run took the test's trial from its earlier start. */
  kept: optional(Type.Boolean()),
  /** The command that runs this test again. Only a test with a trial that did not pass has it. */
  rerun: optional(Type.String()),
  /** The id of the test's result in the run's allure-results folder, which has its steps and attachments. */
  allureId: optional(Type.String({ pattern: '^[\\w-]+$' })),
});
export type SavedTest = Static<typeof TestSchema>;

const TestsSchema = Type.Object({
  version: Type.Literal(1),
  /** For each test, the attempt that counts. */
  tests: Type.Array(TestSchema),
  /** Attempts that a retry replaced. Only the Allure report shows them. */
  retried: Type.Array(TestSchema),
});
export type SavedTests = Static<typeof TestsSchema>;

export function writeJson(file: string, value: unknown): void {
  writeAtomically(file, `${JSON.stringify(value, null, 2)}\n`);
}

function readJson<T extends TSchema>(file: string, schema: T, kind: string): Static<T> | undefined {
  if (!existsSync(file)) return undefined;
  try {
    const result = validate<Static<T>>(schema, JSON.parse(readFileSync(file, 'utf8')));
    if ('value' in result) return result.value;
    const details = result.problems.slice(0, 3).map(({ path, message }) => `\n  ${path.join('.') || 'it'}: ${message}`);
    throw new Error(`it is not ${kind}, or a newer Proofrun wrote it${details.join('')}`);
  } catch (error) {
    throw new HarnessError(`Cannot read ${file}: ${errorMessage(error)}`);
  }
}

/** Returns undefined for a run that was made without the reporter. */
export function readManifest(dir: string): Manifest | undefined {
  return readJson(join(dir, MANIFEST_FILE), ManifestSchema, "a run's manifest");
}

/** Returns undefined if the run was killed, was made without the reporter, or was saved by release 0.1.0. */
export function readTests(dir: string): SavedTests | undefined {
  return readJson(join(dir, TESTS_FILE), TestsSchema, "a run's list of tests");
}
