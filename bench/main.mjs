// `npm run bench`: measures Proofrun beside its peers, prints a Markdown table and writes reports/bench.json.
import { mkdtempSync, rmSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { Argument, Command } from 'commander';
import { chromium } from 'playwright';
import { launchOptions } from '#harness/run/chromium';
import { reportsDir, writeAtomically } from '#harness/run/store';
import { installMcp } from './mcp.mjs';
import { markdown, setting } from './report.mjs';
import { startSandbox, startSite } from './sites.mjs';

const PARTS = ['observe', 'rows', 'flow', 'text', 'grade', 'viewer', 'load'];

const program = new Command('npm run bench --')
  .addArgument(new Argument('[part...]', 'what to measure (default: everything)').choices(PARTS))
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
try {
  for (const part of program.args.length > 0 ? program.args : PARTS) {
    console.error(`Measuring ${part}…`);
    const { measure } = await import(`./parts/${part}.mjs`);
    for await (const row of measure({ browser, site, sandbox, scratch })) rows.push({ part, ...row });
  }
} finally {
  site.close();
  await Promise.all([browser.close(), sandbox.close()]);
  rmSync(scratch, { recursive: true, force: true });
}

const result = { ...setting(browser, loadBefore), rows };
const file = join(reportsDir(), 'bench.json');
writeAtomically(file, `${JSON.stringify(result, null, 2)}\n`);
console.log(markdown(result));
console.error(`\nEvery sample is in ${relative('.', file)}.`);
