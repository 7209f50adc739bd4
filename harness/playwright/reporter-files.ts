// Writes what a run leaves behind, apart from the Allure report.
import { appendFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { TrialRecord } from '../grade/record.ts';
import { junitXml, type JunitCase } from '../report/junit.ts';
import { MANIFEST_FILE, setupsOf, type Manifest } from '../report/manifest.ts';
import { summaryMarkdown } from '../report/summary.ts';
import { cellLines, CELLS_HEADER, TRIALS_HEADER } from '../report/tidy.ts';
import { cannotWrite, writeAtomically } from '../run/disk.ts';
import { reportsDir, runDir } from '../run/store.ts';
import type { Planned } from '../stats/group.ts';
import { isGraded } from '../stats/sample.ts';
import { isSkipped, type Summary } from '../stats/summary.ts';
import type { Ledger } from './reporter-ledger.ts';

const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

/** A red run must be red in JUnit too, even when no test failed. */
function runCases({ evals }: Summary, runErrors: string[]): JunitCase[] {
  const unsettled = evals.filter((each) => each.verdict === 'inconclusive' && each.errors === 0 && !isSkipped(each));
  return [
    ...runErrors.map((message, at): JunitCase => ({
      suite: 'run',
      name: `problem ${at + 1}`,
      outcome: 'error',
      ms: 0,
      message,
    })),
    ...unsettled.map(({ id, agent, source, why }): JunitCase => {
      return {
        suite: 'run',
        name: `${id} › gate`,
        outcome: 'fail',
        ms: 0,
        message: `inconclusive: ${why}`,
        actor: { agent, source },
      };
    }),
  ];
}

export class RunFiles {
  private readonly dir: string;
  private readonly manifest: Manifest;

  /** The plan is saved at once, so that a killed run still says what it lacks. No earlier verdict outlives the start. */
  constructor(run: string, plan: Planned[], playwright: string) {
    const { version: proofrun } = createRequire(import.meta.url)('../../../package.json') as { version: string };
    const versions = {
      proofrun,
      playwright,
      node: process.versions.node,
      platform: `${process.platform} ${process.arch}`,
    };
    const startedAt = new Date().toISOString();
    this.dir = runDir(run);
    this.manifest = {
      version: 1,
      run,
      startedAt,
      versions,
      plan,
      evals: [],
      problems: [],
      ignored: [],
      unrecorded: [],
    };
    for (const name of ['summary.json', 'summary.md', 'junit.xml', 'allure/index.html'])
      rmSync(join(reportsDir(), name), { force: true });
    writeAtomically(join(this.dir, MANIFEST_FILE), json(this.manifest));
    writeAtomically(join(this.dir, 'cells.csv'), CELLS_HEADER);
  }

  addCells(records: TrialRecord[]): void {
    const file = join(this.dir, 'cells.csv');
    try {
      for (const record of records.filter(isGraded)) appendFileSync(file, cellLines(record));
    } catch (error) {
      throw cannotWrite(file, error);
    }
  }

  finish(
    ledger: Ledger,
    summary: Summary,
    run: Pick<Manifest, 'plan' | 'problems' | 'ignored'> & { errors: string[]; reportOnly: boolean },
  ): void {
    const { plan, problems, ignored } = run;
    const trials = ledger.trials.sort(
      ({ sample: a }, { sample: b }) => a.id.localeCompare(b.id, 'en') || a.trial - b.trial,
    );
    const evals = setupsOf(trials.map(({ identity }) => identity));
    const unrecorded = trials.filter(({ folder }) => !folder).map(({ sample }) => sample);
    const endedAt = new Date().toISOString();
    writeAtomically(
      join(this.dir, MANIFEST_FILE),
      json({ ...this.manifest, endedAt, plan, evals, problems, ignored, unrecorded }),
    );
    writeAtomically(join(this.dir, 'trials.csv'), TRIALS_HEADER + trials.map(({ line }) => line).join(''));
    writeAtomically(join(reportsDir(), 'summary.json'), json(summary));
    writeAtomically(join(reportsDir(), 'summary.md'), summaryMarkdown(summary, run.reportOnly));
    writeAtomically(join(reportsDir(), 'junit.xml'), junitXml([...ledger.entries, ...runCases(summary, run.errors)]));
  }
}
