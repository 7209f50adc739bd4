// `npm run bench`: measures Proofrun beside its peers, prints a Markdown table and writes reports/bench.json.
import { mkdtempSync, rmSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { Argument, Command } from 'commander';
import { chromium } from 'playwright';
import { errorMessage } from '#agent/contract/errors';
import { launchOptions } from '#harness/stage/process/chromium';
import { writeAtomically } from '#harness/trial/store/disk';
import { reportsDir } from '#harness/trial/store/runs';
import { installMcp } from './mcp.mjs';
import { measureCases } from './parts/cases.mjs';
import { measureFailures } from './parts/failures.mjs';
import { measureFlow } from './parts/flow.mjs';
import { measureGrade } from './parts/grade.mjs';
import { measureLoad } from './parts/load.mjs';
import { measureObserve } from './parts/observe.mjs';
import { measureMore, measureRows } from './parts/rows.mjs';
import { measureText } from './parts/text.mjs';
import { measureViewer } from './parts/viewer.mjs';
import { markdown, setting } from './report.mjs';
import { startSandbox, startSite } from './sites.mjs';

const PARTS = {
  observe: measureObserve,
  rows: measureRows,
  more: measureMore,
  flow: measureFlow,
  text: measureText,
  grade: measureGrade,
  viewer: measureViewer,
  load: measureLoad,
  cases: measureCases,
  failures: measureFailures,
};

/** These take minutes each, so they run only when they are named. */
const SLOW = ['more'];
const USUAL = Object.keys(PARTS).filter((part) => !SLOW.includes(part));

const program = new Command('npm run bench --')
  .addArgument(
    new Argument('[part...]', `what to measure (default: all but ${SLOW.join(', ')})`).choices(Object.keys(PARTS)),
  )
  .option('--mcp', 'install the latest Playwright MCP under .cache/; once there, it is always measured')
  .parse();
if (program.opts().mcp) installMcp();

// The variables that choose who acts would make this a different benchmark, and could spend money.
for (const name of ['MODEL', 'AGENT', 'RECORD', 'REQUIRE', 'BUDGET', 'TRIALS', 'RUN'])
  delete process.env[`PROOFRUN_${name}`];

const [loadBefore] = loadavg();
const scratch = mkdtempSync(join(tmpdir(), 'proofrun-bench-'));
// Saved pages still name other hosts, and none of them may be reached.
const browser = await chromium.launch(
  launchOptions({ args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'] }),
);
const [site, sandbox] = await Promise.all([startSite(), startSandbox()]);
const rows = [];
for (const part of program.args.length > 0 ? program.args : USUAL) {
  console.error(`Measuring ${part}…`);
  try {
    for await (const row of PARTS[part]({ browser, site, sandbox, scratch })) rows.push({ part, ...row });
  } catch (error) {
    console.error(error);
    rows.push({ part, work: `The rest of \`${part}\``, error: errorMessage(error) });
    process.exitCode = 2;
  }
}
site.close();
await Promise.all([browser.close(), sandbox.close()]);
rmSync(scratch, { recursive: true, force: true });

const result = { ...setting(browser, loadBefore), rows };
const file = join(reportsDir(), 'bench.json');
writeAtomically(file, `${JSON.stringify(result, null, 2)}\n`);
console.log(markdown(result));
console.error(`\nEvery sample is in ${relative('.', file)}.`);
