// When a result that a run already holds can stand for a trial, so that the trial is not paid for twice.
import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { TrialIdentity, TrialRecord } from '../grade/record.ts';
import type { Spec } from '../spec/schema.ts';
import { isGraded } from '../stats/sample.ts';
import { isRelative } from './prepare.ts';
import type { Settings } from './settings.ts';

function hashOf(file: string | undefined): string | undefined {
  if (file === undefined || !statSync(file, { throwIfNoEntry: false })?.isFile()) return undefined;
  return createHash('sha256').update(readFileSync(file)).digest('hex');
}

/** The files that a trial rests on. `playbook` is given when one acts. */
export function filesOf(spec: Spec, playbook?: string): NonNullable<TrialIdentity['spec']> {
  return {
    file: relative('.', spec.file),
    hash: spec.hash,
    playbookHash: hashOf(playbook),
    moduleHash: hashOf(spec.module && resolve(dirname(spec.file), spec.module)),
  };
}

export function stillStands(
  earlier: TrialRecord,
  now: TrialIdentity,
  { spec, settings, baseURL = '' }: { spec: Spec; settings: Settings; baseURL?: string },
): boolean {
  const hashes = ({ spec: files }: TrialIdentity): unknown => [files?.hash, files?.playbookHash, files?.moduleHash];
  // Only the host, because a site that is started for the run may get another port each time.
  const sameSite =
    !isRelative(spec.task.url ?? 'about:blank') ||
    spec.task.url?.startsWith('{{') ||
    URL.parse(earlier.task.url ?? '')?.hostname === URL.parse(baseURL)?.hostname;
  const sameWords = !settings.model || earlier.settings?.instructions === (settings.instructions || undefined);
  const allowed = settings.require === undefined || settings.require === earlier.source;
  // An error after a miss, in teardown say, must not buy the agent another try.
  const judged = isGraded(earlier) || earlier.checks.some(({ outcome }) => outcome === 'fail');
  return isDeepStrictEqual(hashes(earlier), hashes(now)) && Boolean(sameSite) && sameWords && allowed && judged;
}
