// Keeps each eval's rate from run to run. The rates go into Allure's history file, so that CI has one file to carry.
import { copyFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Type, type Static } from '@sinclair/typebox';
import { HarnessError } from '../../../agent/contract/errors.ts';
import { validate } from '../../../agent/contract/validate.ts';
import type { EvalSummary } from '../../stats/summary.ts';
import { writeAtomically } from '../../trial/store/disk.ts';
import { reportsDir } from '../../trial/store/runs.ts';

const RateSchema = Type.Object({ passed: Type.Number(), trials: Type.Number(), verdict: Type.String() });
const PastRunSchema = Type.Object({ run: Type.String(), rates: Type.Record(Type.String(), RateSchema) });
type PastRun = Static<typeof PastRunSchema>;
export type Rate = Static<typeof RateSchema> & { run: string };

const historyFile = (): string => join(reportsDir(), 'history.jsonl');

/** Rates of different agents and sources are never compared. */
const rateKey = ({ id, project, agent, source }: EvalSummary): string => JSON.stringify([id, project, agent, source]);

function historyLines(file = historyFile()): string[] {
  return existsSync(file) ? readFileSync(file, 'utf8').split('\n').filter(Boolean) : [];
}

function parseLine(line: string, number: number): { proofrun?: unknown } | null {
  try {
    return JSON.parse(line) as { proofrun?: unknown } | null;
  } catch {
    throw new HarnessError(`${historyFile()}:${number} is damaged. Delete that line, or the whole file.`);
  }
}

export function rateOf({ passed, trials, skipped, verdict }: EvalSummary, run: string): Rate {
  return { run, passed, trials: trials - skipped, verdict };
}

/** Returns a function that lists an eval's earlier rates, oldest first. A resumed run counts once, as it last stood. */
export function readHistory(thisRun: string): (each: EvalSummary) => Rate[] {
  const runs = new Map<string, PastRun>();
  for (const [index, line] of historyLines().entries()) {
    const result = validate<PastRun>(PastRunSchema, parseLine(line, index + 1)?.proofrun);
    if ('value' in result && result.value.run !== thisRun) runs.set(result.value.run, result.value);
  }
  return (each) =>
    [...runs.values()].flatMap(({ run, rates }) => {
      const rate = rates[rateKey(each)];
      return rate ? { ...rate, run } : [];
    });
}

/** Allure rewrites its history in place, so it gets a copy. A full disk or a kill then cannot damage the real file. */
export function copyHistory(copy: string): void {
  if (existsSync(historyFile())) copyFileSync(historyFile(), copy);
}

/** Adds the rates to the line that Allure has just written into the copy, and saves the copy as the history. */
export function saveHistory(copy: string, evals: EvalSummary[], run: string): void {
  const lines = historyLines(copy);
  const last = lines.pop();
  if (last === undefined) return;
  const rated = evals.filter(({ passRate }) => passRate !== null);
  const rates = Object.fromEntries(rated.map((each) => [rateKey(each), { ...rateOf(each, run), run: undefined }]));
  lines.push(JSON.stringify({ ...(JSON.parse(last) as object), proofrun: { run, rates } }));
  writeAtomically(historyFile(), `${lines.join('\n')}\n`);
}
