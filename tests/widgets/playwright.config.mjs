// scripts/test-widgets.mjs starts Playwright with this config, once it has written the plan.
import { folderOf, readPlan } from './plan.mjs';

const { baseURL, isRerun } = readPlan();

export default {
  testMatch: 'trials.mjs',
  fullyParallel: true,
  outputDir: folderOf('test-results'),
  reporter: './reporter.mjs',
  use: { baseURL, proofrun: { screenshots: isRerun } },
};
