// `proofrun check`: validates specs, and proves with no model that each can pass and can fail.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { HarnessError } from '../../agent/contract/errors.ts';
import { sharedBrowser } from '../run/browsers.ts';
import type { SpecReport } from '../run/check/proof.ts';
import { checkSpec } from '../run/check/prove.ts';
import { reportText, totalText } from '../run/check/text.ts';
import type { Bench } from '../run/check/trials.ts';
import { loadSpecs } from '../spec/load.ts';
import type { Spec } from '../spec/schema.ts';
import { printJson } from './output.ts';
import { openSite } from './site.ts';

const AT_ONCE = 2;
const EXIT_CODES = { error: 2, fail: 1, inconclusive: 1, pass: 0 } as const;

async function checkAll(bench: Bench, specs: Spec[]): Promise<SpecReport[]> {
  const reports: SpecReport[] = [];
  const queue = specs.entries();
  const work = async (): Promise<void> => {
    for (const [index, spec] of queue) {
      const report = await checkSpec(bench, spec);
      if (bench.signal?.aborted) return;
      reports[index] = report;
      console.log(reportText(report));
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  if (bench.signal?.aborted) throw new HarnessError('The check was interrupted.');
  return reports;
}

export async function check(paths: string[], options: { url?: string; json?: boolean }): Promise<0 | 1 | 2> {
  const specs = loadSpecs(paths.length > 0 ? paths : ['.']);
  const site = await openSite(specs, options.url);
  const interrupt = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => interrupt.abort());
  // These trials are staged, and must never be counted among a run's.
  const runDir = mkdtempSync(join(tmpdir(), 'proofrun-check-'));
  const browsers = sharedBrowser();
  try {
    const reports = await checkAll({ runDir, browsers, baseURL: site.baseURL, signal: interrupt.signal }, specs);
    const verdicts = Object.keys(EXIT_CODES) as SpecReport['verdict'][];
    const verdict = verdicts.find((worst) => reports.some((report) => report.verdict === worst)) ?? 'pass';
    console.log(totalText(reports));
    if (options.json) printJson({ version: 1, verdict, specs: reports });
    return EXIT_CODES[verdict];
  } finally {
    await Promise.all([browsers.close(), site.close()]);
    rmSync(runDir, { recursive: true, force: true });
  }
}
