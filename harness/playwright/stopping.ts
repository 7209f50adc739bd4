// Applies the stopping rule in a worker, from the records that all workers have saved so far.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { TestInfo } from '@playwright/test';
import { HarnessError } from '../../agent/contract/errors.ts';
import type { Outcome } from '../../agent/contract/events.ts';
import { rowsOf } from '../cases/rows.ts';
import { displayPath } from '../spec/file.ts';
import type { Spec } from '../spec/schema.ts';
import { findStop } from '../stats/sequential.ts';
import { trialIdOf, type TrialOptions } from '../trial/run.ts';
import { findTrial, RECORD_FILE } from '../trial/store/trial-files.ts';

/**
 * No worker waits for another. An earlier trial that has not ended counts as unknown, so a trial is skipped only if
 * the eval is settled however those trials end. The reporter then finds the exact stop.
 */
export class StoppingRule {
  private readonly spec: Spec;
  private readonly numberOf: (nth: number) => number;
  /** The outcomes that cannot change any more, by the trial's folder. */
  private readonly outcomes = new Map<string, Outcome>();
  /** When the runner loaded the tests. It is kept in the environment, so that the workers inherit it. */
  private readonly loadedAt = Number((process.env.PROOFRUN_LOADED_AT ??= String(Date.now())));

  /** `numberOf` gives the trial number of the baseline's nth trial. Trials under conditions may lie between two. */
  constructor(spec: Spec, numberOf: (nth: number) => number) {
    this.spec = spec;
    this.numberOf = numberOf;
  }

  reasonToSkip(nth: number, options: TrialOptions, { config }: TestInfo): string | undefined {
    if (config.shard && config.shard.total > 1)
      throw new HarnessError(
        `${displayPath(this.spec.file)}: gate.sequential cannot be used with --shard. The rule needs the trials in order, and a shard cannot see the others' results. Run this eval in one job, or remove sequential.`,
      );
    const size = Math.max(1, rowsOf(this.spec).size);
    const rounds = Math.floor((nth - 1) / size);
    const cases = Array.from({ length: size }, (_, row) =>
      Array.from({ length: rounds }, (_, round) =>
        this.outcomeOf({ ...options, trial: this.numberOf(round * size + row + 1) }),
      ),
    );
    return findStop(cases, this.spec.gate ?? {}) && 'Not needed: earlier trials settled the gate.';
  }

  /** A resumed run replaces each earlier record, or scores and saves it again. Until then, its outcome is unknown. */
  private isCurrent(dir: string): boolean {
    const record = statSync(join(dir, RECORD_FILE), { throwIfNoEntry: false });
    return record !== undefined && (!process.env.PROOFRUN_RUN || record.mtimeMs >= this.loadedAt);
  }

  private outcomeOf(options: TrialOptions): Outcome {
    const dir = join(options.runDir, trialIdOf(this.spec.id, options));
    const outcome = this.outcomes.get(dir) ?? (this.isCurrent(dir) ? findTrial(dir)?.outcome : undefined) ?? 'error';
    if (outcome !== 'error') this.outcomes.set(dir, outcome);
    return outcome;
  }
}
