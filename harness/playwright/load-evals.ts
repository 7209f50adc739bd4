// Turns specs into Playwright tests: one for each trial.
import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { TestDetails, TestInfo } from '@playwright/test';
import { failureMessage } from '../report/terminal.ts';
import { HOOK_SECONDS } from '../run/module.ts';
import { trialCount } from '../run/settings.ts';
import { plannedTrials, runSpecTrial, variantOf } from '../run/spec-trial.ts';
import { currentRunId, runDir } from '../run/store.ts';
import { loadSpecs } from '../spec/load.ts';
import type { Spec } from '../spec/schema.ts';
import type { TrialSetting } from './fixtures.ts';
import { presentTrial } from './present.ts';
import { allowTimeFor } from './timeout.ts';

interface EvalTrial {
  title: string;
  details: TestDetails;
  run: (fixtures: { _proofrunTrial: TrialSetting }, testInfo: TestInfo) => Promise<void>;
}

interface LoadOptions {
  /** Overrides each spec's `trials`. PROOFRUN_TRIALS overrides this. */
  trials?: number;
}

function titleOf(spec: Spec, trial: number, planned: number): string {
  if (planned === 1) return spec.id;
  const { seed, paraphrase } = variantOf(spec, trial);
  const variant = [seed !== undefined && `seed ${seed}`, paraphrase && `paraphrase ${paraphrase}`]
    .filter(Boolean)
    .join(', ');
  return `${spec.id} › trial ${trial} of ${planned}${variant && ` (${variant})`}`;
}

/** An error that points at the spec, where the user can act on it, and not into Proofrun. */
function failureAt(spec: Spec, message: string): Error {
  const { file, line, column } = spec.locate('expect');
  return Object.assign(new Error(message), { stack: `Error: ${message}\n    at ${file}:${line}:${column}` });
}

function trialOf(spec: Spec, trial: number, planned: number): EvalTrial {
  return {
    title: titleOf(spec, trial, planned),
    details: {
      tag: (spec.tags ?? []).map((tag) => `@${tag.replace(/^@/, '')}`),
      annotation: { type: 'proofrun', description: JSON.stringify({ id: spec.id, trial, planned }) },
    },
    async run({ _proofrunTrial }, testInfo) {
      const { watching, running, ...setting } = _proofrunTrial;
      allowTimeFor(spec.task, testInfo, spec.module ? 5 * HOOK_SECONDS : 0);
      const done = runSpecTrial({
        ...setting,
        ...watching,
        spec,
        trial: testInfo.repeatEachIndex * planned + trial,
        planned: testInfo.project.repeatEach * planned,
        project: testInfo.project.name,
        test: testInfo.titlePath.slice(0, -1).join(' › '),
        runDir: runDir(currentRunId()),
        // A retry meets the saved result too, so it can mend a harness error but never a miss.
        earlier: process.env.PROOFRUN_RUN || testInfo.retry > 0 ? 'keep' : 'replace',
      });
      running.push(done);
      const saved = await done;
      await presentTrial(saved, testInfo);
      testInfo.skip(saved.outcome === 'skipped', saved.error);
      if (saved.outcome !== 'pass') throw failureAt(spec, failureMessage(saved));
    },
  };
}

/** A relative path is taken from the current folder or the nearest one above it, or else from the calling file's. */
function locate(path: string | URL): string {
  if (path instanceof URL) return fileURLToPath(path);
  for (const start of [resolve('.'), dirname(callerFile() ?? resolve('x'))])
    for (let dir = start; ; dir = dirname(dir)) {
      if (existsSync(resolve(dir, path))) return resolve(dir, path);
      if (existsSync(resolve(dir, 'package.json')) || dir === dirname(dir)) break;
    }
  return path;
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
  // Named here, in the process that loads the tests, so that every worker inherits the same run.
  currentRunId();
  return loadSpecs([paths].flat().map(locate)).flatMap((spec) => {
    const planned = override ?? plannedTrials(spec);
    return Array.from({ length: planned }, (_, index) => trialOf(spec, index + 1, planned));
  });
}
