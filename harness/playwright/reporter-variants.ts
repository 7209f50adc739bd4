// Notices when a run tries only some of an eval's seeds or wordings, as it does with too few trials.
import type { TestCase } from '@playwright/test/reporter';
import type { TrialRecord } from '../trial/store/record.ts';
import { readAnnotation } from './reporter-plan.ts';

export class VariantTally {
  private readonly tallies = new Map<string, { id: string; noun: string; total: number; tried: Set<unknown> }>();

  add(test: TestCase, { id, outcome, seed, paraphrase = 0 }: TrialRecord): void {
    if (outcome === 'skipped') return;
    const { seeds, wordings } = readAnnotation(test) ?? {};
    if (seeds && seed !== undefined) this.count(id, 'seeds', seeds, seed);
    if (wordings) this.count(id, 'wordings', wordings, paraphrase);
  }

  warnings(): string[] {
    return [...this.tallies.values()]
      .filter(({ tried, total }) => tried.size < total)
      .map(({ id, noun, tried, total }) => `${id}: ${tried.size} of ${total} ${noun} ran. Trials take them in turn.`);
  }

  private count(id: string, noun: string, total: number, variant: unknown): void {
    const key = `${noun} ${id}`;
    const tally = this.tallies.get(key) ?? { id, noun, total, tried: new Set() };
    tally.tried.add(variant);
    this.tallies.set(key, tally);
  }
}
