// A run's manifest.json: what is needed to repeat the run, and what its trials' records cannot say about it.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { HarnessError, messageOf } from '../../agent/contract/errors.ts';
import type { TrialIdentity } from '../grade/record.ts';
import { groupBy, type Planned } from '../stats/group.ts';
import type { Sample } from '../stats/sample.ts';

export const MANIFEST_FILE = 'manifest.json';

type Setup = Omit<TrialIdentity, 'trialId' | 'trial' | 'planned' | 'seed' | 'paraphrase'>;

export interface Manifest {
  version: 1;
  run: string;
  startedAt: string;
  /** Absent while the run goes on, and after a kill. */
  endedAt?: string;
  versions: Record<string, string>;
  /** After filters, and over all merged shards. */
  plan: Planned[];
  evals: (Setup & { seeds: string[] })[];
  problems: string[];
  /** Folders here that are not trials of this run: retries, and leftovers. */
  ignored: string[];
  /** Trials whose tests ended without saving a record. */
  unrecorded: Sample[];
}

export function identityOf(record: TrialIdentity): Setup & Pick<TrialIdentity, 'seed'> {
  const { id, project, agent, source, model, endpoint, promptHash, settings, spec, gate, seed } = record;
  return { id, project, agent, source, model, endpoint, promptHash, settings, spec, gate, seed };
}

export function setupsOf(identities: ReturnType<typeof identityOf>[]): Manifest['evals'] {
  return groupBy(identities, (each) => ({ ...each, seed: undefined })).map((same) => ({
    ...same[0],
    seed: undefined,
    seeds: [...new Set(same.flatMap(({ seed }) => seed ?? []))],
  }));
}

/** A run that no reporter saw has none. */
export function readManifest(dir: string): Manifest | undefined {
  const file = join(dir, MANIFEST_FILE);
  if (!existsSync(file)) return undefined;
  try {
    const manifest = JSON.parse(readFileSync(file, 'utf8')) as Manifest;
    const { version, plan, problems, ignored, unrecorded } = manifest;
    if (version === 1 && [plan, problems, ignored, unrecorded].every(Array.isArray)) return manifest;
    throw new Error("it is not a run's manifest, or a newer Proofrun wrote it");
  } catch (error) {
    throw new HarnessError(`Cannot read ${file}: ${messageOf(error)}`);
  }
}
