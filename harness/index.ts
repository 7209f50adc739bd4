// The package's main entry. Whatever is exported here is kept for good.
export { test, type ProofrunOptions } from './playwright/fixtures.ts';
export { loadEvals } from './playwright/load-evals.ts';
export { expect } from './playwright/matchers.ts';
export type { CheckContext, ModuleContext } from './run/module.ts';
export type { Agent } from './run/external.ts';
export type { RunResult } from './run/result.ts';
