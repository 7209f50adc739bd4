// `proofrun repair`: lets a model mend stale playbooks, proves the result with no model, and prints it as a diff.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { HarnessError } from '../../agent/contract/errors.ts';
import { pluralize } from '../../agent/contract/format.ts';
import { loadEnvFiles } from '../../agent/model/keys.ts';
import { resolveSettings } from '../actors/settings.ts';
import { readSource } from '../playbooks/mend.ts';
import { Repair, type RepairReport } from '../prove/repair.ts';
import { oneLine } from '../report/terminal.ts';
import { findSpecs } from '../spec/load.ts';
import { writeAtomically } from '../trial/store/disk.ts';
import { printJson } from './output.ts';
import { openSite, withVisionOf } from './site.ts';

interface RepairFlags {
  model?: string;
  url?: string;
  write?: boolean;
  json?: boolean;
}

const HEADLINES: Record<RepairReport['result'], string> = {
  passes: 'passes as it is',
  mended: 'passes with the changes',
  skipped: 'has no playbook to replay',
  'not-stale': 'fails, and this is not a stale playbook',
  'not-mended': 'could not be mended',
};

function reportText({ id, result, reason, failure }: RepairReport): string {
  const details = [reason && oneLine(reason, 1000), failure].filter(Boolean);
  return [`${oneLine(id)} ${HEADLINES[result]}.`, ...details].join('\n  ');
}

function diffOf(file: string, old: string, text: string): { file: string; diff: string } {
  const name = relative('.', file).replaceAll('\\', '/');
  const options = { context: 2, headerOptions: FILE_HEADERS_ONLY };
  return { file: name, diff: createTwoFilesPatch(`a/${name}`, `b/${name}`, old, text, undefined, undefined, options) };
}

function write({ drafts, originals }: Repair): void {
  const edited = [...drafts.keys()].find((file) => readSource(file) !== originals.get(file));
  if (edited) throw new HarnessError(`${relative('.', edited)} was edited meanwhile, so nothing was written.`);
  for (const [file, text] of drafts) writeAtomically(file, text);
}

function closingLine(failed: number, changed: number, written: boolean): string {
  if (failed > 0) return `Nothing was written, because ${pluralize(failed, 'eval')} would still fail.`;
  if (changed === 0) return 'There is nothing to mend.';
  return written ? `Wrote ${pluralize(changed, 'file')}.` : 'Nothing was written. Add --write to make these changes.';
}

export async function repair(paths: string[], flags: RepairFlags): Promise<0 | 1> {
  const settings = resolveSettings({ model: flags.model });
  const { model, budget } = settings;
  if (!model) throw new HarnessError('A repair needs a model. Give --model, or set PROOFRUN_MODEL.');
  const { specs, broken } = findSpecs(paths);
  if (broken.length > 0) throw new HarnessError(broken.map(({ error }) => error).join('\n'));
  loadEnvFiles();

  const interrupt = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => interrupt.abort());
  const site = await openSite(specs, flags.url);
  // These trials replay playbooks that no file holds, so they are kept out of the saved runs.
  const runDir = mkdtempSync(join(tmpdir(), 'proofrun-repair-'));
  try {
    const options = { runDir, browsers: site.browsers, baseURL: site.baseURL, signal: interrupt.signal };
    const { vision } = withVisionOf(site, settings);
    const job = new Repair(options, { model, budget, vision }, (line) => console.error(oneLine(line, 1000)));
    const evals = await job.run(specs);
    if (evals.every(({ result }) => result === 'skipped'))
      throw new HarnessError('None of these evals has a playbook to replay. Record one with `proofrun run --record`.');
    const failed = evals.filter(({ failure }) => failure !== undefined).length;
    const changes = [...job.drafts].map(([file, text]) => diffOf(file, job.originals.get(file) ?? '', text));
    const written = Boolean(flags.write) && failed === 0 && changes.length > 0;
    if (written) write(job);

    for (const report of evals) console.error(reportText(report));
    const outcome = failed > 0 ? 'fail' : 'pass';
    if (flags.json) printJson({ version: 1, outcome, written, evals, changes, usd: job.usd });
    else process.stdout.write(changes.map(({ diff }) => diff).join(''));
    console.error(closingLine(failed, changes.length, written));
    return failed > 0 ? 1 : 0;
  } finally {
    await site.close();
    rmSync(runDir, { recursive: true, force: true });
  }
}
