// One whole trial, as the test runner makes it: a fresh context, the agent, the grading and the saved record.
import { join } from 'node:path';
import { failureMessage } from '#harness/report/terminal';
import { sharedBrowser } from '#harness/stage/process/browsers';
import { caseForTrial, casesOf } from '#harness/cases/case';
import { runTrial } from '#harness/trial/run';

/** The time of a trial that failed would mean nothing, so that is an error. */
export async function passingTrial(spec, settings, { browser, sandbox, scratch }) {
  const trial = await runTrial(caseForTrial(casesOf(spec), 1), {
    runDir: join(scratch, 'run'),
    baseURL: sandbox.url,
    settings,
    browsers: sharedBrowser(undefined, browser),
  });
  if (trial.outcome !== 'pass') throw new Error(`A trial of ${spec.id} did not pass.\n${failureMessage(trial)}`);
  return trial;
}
