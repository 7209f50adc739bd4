// `proofrun check`: validates specs, and proves with no model that each can pass and can fail.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { HarnessError } from '../../agent/contract/errors.ts';
import { rowsOf } from '../cases/rows.ts';
import type { SpecReport } from '../prove/proof.ts';
import { checkSpec } from '../prove/prove.ts';
import { reportText, totalText } from '../prove/text.ts';
import type { ProofOptions } from '../prove/trials.ts';
import { findSpecs, lockName, type BrokenSpec } from '../spec/load.ts';
import type { Spec } from '../spec/schema.ts';
import { groupBy } from '../stats/group.ts';
import { printJson } from './output.ts';
import { openSite } from './site.ts';

const AT_ONCE = 2;
const EXIT_CODES = { error: 2, fail: 1, inconclusive: 1, pass: 0 } as const;

async function checkAll(options: ProofOptions, specs: Spec[]): Promise<SpecReport[]> {
  const reports: SpecReport[] = [];
  // Specs that share a lock are checked one after another.
  const queue = groupBy([...specs.entries()], ([index, spec]) => lockName(spec) ?? index).values();
  const work = async (): Promise<void> => {
    for (const group of queue)
      for (const [index, spec] of group) {
        const report = await checkSpec(options, spec);
        if (options.signal?.aborted) return;
        reports[index] = report;
        console.log(reportText(report));
      }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  if (options.signal?.aborted) throw new HarnessError('The check was interrupted.');
  return reports;
}

function brokenReport({ id, file, error }: BrokenSpec): SpecReport {
  return { id, file: relative('.', file), verdict: 'error', error, proofs: [], warnings: [] };
}

export async function check(
  paths: string[],
  flags: { url?: string; case?: string; json?: boolean },
): Promise<0 | 1 | 2> {
  const { specs, broken } = findSpecs(paths.length > 0 ? paths : ['.'], rowsOf);
  if (specs.length === 0) throw new HarnessError(broken.map(({ error }) => error).join('\n'));
  const unloaded = broken.map(brokenReport);
  for (const report of unloaded) console.log(reportText(report));
  const site = await openSite(specs, flags.url);
  const interrupt = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => interrupt.abort());
  // These trials use deliberately bad agents, so they are kept out of the saved runs.
  const runDir = mkdtempSync(join(tmpdir(), 'proofrun-check-'));
  const { browsers } = site;
  try {
    const options = { runDir, browsers, baseURL: site.baseURL, signal: interrupt.signal, case: flags.case };
    const reports = [...unloaded, ...(await checkAll(options, specs))];
    const verdicts = Object.keys(EXIT_CODES) as SpecReport['verdict'][];
    const verdict = verdicts.find((worst) => reports.some((report) => report.verdict === worst)) ?? 'pass';
    console.log(totalText(reports));
    if (flags.json) printJson({ version: 1, verdict, specs: reports });
    return EXIT_CODES[verdict];
  } finally {
    await site.close();
    rmSync(runDir, { recursive: true, force: true });
  }
}
