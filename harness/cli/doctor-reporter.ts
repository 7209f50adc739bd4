// The Playwright reporter that tells `proofrun doctor` what a config holds. It runs in Playwright's process.
import { writeFileSync } from 'node:fs';
import type { FullConfig, Reporter, Suite, TestError } from '@playwright/test/reporter';
import type { Settings } from '../actors/settings.ts';

export interface Listing {
  tests: number;
  errors: string[];
  /** Each project's `proofrun` option, with a function's name in place of the function. */
  projects: Settings[];
  env: NodeJS.ProcessEnv;
}

const LISTING_DESCRIPTOR = 3;

/** @public Playwright loads it by its path. */
export default class DoctorReporter implements Reporter {
  private readonly listing: Listing = { tests: 0, errors: [], projects: [], env: process.env };

  onBegin(config: FullConfig, suite: Suite): void {
    this.listing.tests = suite.allTests().length;
    this.listing.projects = config.projects.map(({ use }) => (use as { proofrun?: Settings }).proofrun ?? {});
  }

  onError({ message, value }: TestError): void {
    this.listing.errors.push(message ?? value ?? 'A test file did not load.');
  }

  onEnd(): void {
    const byName = (_: string, value: unknown): unknown =>
      typeof value === 'function' ? value.name || 'agent' : value;
    writeFileSync(LISTING_DESCRIPTOR, JSON.stringify(this.listing, byName));
  }
}
