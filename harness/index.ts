// The package's main entry. Whatever is exported here is kept for good.
export { grade, type GradeResult } from './cli/grading.ts';
export { test, type ProofrunOptions } from './playwright/fixtures.ts';
export { loadEvals } from './playwright/load-evals.ts';
export { expect } from './playwright/matchers.ts';
export type { CheckContext, ModuleContext, PrepareContext } from './cases/module.ts';
export type { Agent } from './actors/external.ts';
export type { RunResult } from './trial/store/result.ts';
