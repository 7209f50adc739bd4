// Decides which of an eval's trials its own figures come from: those of the baseline, up to where the eval stopped.
import { HarnessError } from '../../agent/contract/errors.ts';
import { sequentialProblem } from '../spec/rules.ts';
import type { GateSettings } from '../spec/schema.ts';
import { groupBy, type Group } from './group.ts';
import type { Sample } from './sample.ts';
import { findStop, type Stop } from './sequential.ts';

export interface CountedTrials {
  gate: GateSettings;
  baseline: Sample[];
  underConditions: Sample[];
  stop?: Stop;
  /** The baseline's trials after the stop. Some may have run, because other workers had already started them. */
  notNeeded: Sample[];
}

function chooseGate(samples: Sample[], override: GateSettings): GateSettings {
  const own = samples.find(({ gate }) => gate)?.gate;
  return {
    minPassRate: override.minPassRate ?? own?.minPassRate,
    minScore: override.minScore ?? own?.minScore,
    minRobustness: override.minRobustness ?? own?.minRobustness,
    confidence: override.confidence ?? own?.confidence,
    sequential: override.sequential ?? own?.sequential,
  };
}

export function countedTrials({ id, samples }: Group, override: GateSettings = {}): CountedTrials {
  const gate = chooseGate(samples, override);
  const problem = sequentialProblem(gate);
  if (problem) throw new HarnessError(`${id}: sequential ${problem}`);
  const underConditions = samples.filter(({ condition }) => condition !== undefined);
  const baseline = underConditions.length > 0 ? samples.filter(({ condition }) => condition === undefined) : samples;
  const cases = gate.sequential ? groupBy(baseline, (sample) => sample.case ?? null) : [];
  const outcomes = cases.map((same) => same.map(({ outcome }) => outcome));
  const stop = findStop(outcomes, gate);
  if (!stop) return { gate, baseline, underConditions, notNeeded: [] };
  const rounds = stop.trials / cases.length;
  const needed = cases.flatMap((same) => same.slice(0, rounds)).sort((a, b) => a.trial - b.trial);
  return { gate, baseline: needed, underConditions, stop, notNeeded: cases.flatMap((same) => same.slice(rounds)) };
}
