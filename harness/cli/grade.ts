// `proofrun grade`: a file of rows, or a saved run again, against a spec's ground truth.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { HarnessError } from '../../agent/contract/errors.ts';
import type { Values } from '../../agent/contract/result.ts';
import { columnsOf } from '../../agent/contract/task.ts';
import type { SavedTrial, TableGrade } from '../grade/record.ts';
import { differences, gradeTable } from '../grade/table.ts';
import { failureMessage, plain, tableText } from '../report/terminal.ts';
import { cellLines, trialLine } from '../report/tidy.ts';
import { writeAtomically } from '../run/disk.ts';
import { absoluteUrl, filled, isRelative } from '../run/prepare.ts';
import { changesSince, regrade } from '../run/regrade.ts';
import { findRun, readRun, saveRecord } from '../run/store.ts';
import { loadSpec } from '../spec/load.ts';
import type { Spec } from '../spec/schema.ts';
import { loadAnswer, loadTruth } from '../spec/truth.ts';
import { isGraded } from '../stats/sample.ts';
import { printJson } from './output.ts';

interface GradeFlags {
  seed?: string;
  url?: string;
  json?: boolean;
}

type Graded = Pick<SavedTrial, 'rows'> & { table?: TableGrade };

const SHOWN = 50;

function listed(title: string, columns: string[], rows: Values[]): string {
  const more = rows.length > SHOWN ? `\n… and ${rows.length - SHOWN} more; --json lists them all` : '';
  return rows.length === 0 ? '' : `${title}:\n${tableText(columns, rows.slice(0, SHOWN))}${more}`;
}

function totals(graded: Graded[]): Pick<TableGrade, 'cells'> & ReturnType<typeof differences> {
  const tables = graded.flatMap(({ table, rows }) => (table ? [{ ...table.cells, ...differences(table, rows) }] : []));
  const sum = (field: 'total' | 'matched'): number => tables.reduce((soFar, table) => soFar + table[field], 0);
  return {
    cells: { total: sum('total'), matched: sum('matched') },
    wrong: tables.flatMap(({ wrong }) => wrong),
    missing: tables.flatMap(({ missing }) => missing),
    extra: tables.flatMap(({ extra }) => extra),
  };
}

async function gradeFile(
  spec: Spec,
  file: string,
  flags: GradeFlags,
): Promise<{ passed: boolean; text: string; json: object }> {
  const name = relative('.', spec.file);
  if (spec.expect.rows === undefined) throw new HarnessError(`${name} has no expect.rows to grade a file against.`);
  if (spec.expect.rows === 'module')
    throw new HarnessError(
      `${name} gets its ground truth from its module while a trial runs, so it can grade only a saved run.`,
    );
  const seed = flags.seed ?? spec.seeds?.[0];
  const source = filled(spec, spec.expect.rows, seed === undefined ? {} : { seed });
  const start = spec.task.url ?? flags.url;
  const site = flags.url && absoluteUrl(flags.url);
  const baseUrl = start === undefined || (isRelative(start) && !site) ? undefined : absoluteUrl(start, site);
  const columns = columnsOf(spec.task);
  const place = `${name}:${spec.locate('expect', 'rows').line}`;
  const truth = await loadTruth(source, { dir: dirname(spec.file), columns, baseUrl, place });
  const rows = await loadAnswer(resolve(file), { dir: '.', columns, baseUrl });
  for (const warning of truth.warnings) console.error(`Warning: ${plain(warning)}`);

  const { key, ordered, tolerance } = spec.expect;
  const table = gradeTable(truth, rows, { columns, key, ordered, tolerance });
  const verdict = `${table.passed ? 'PASS' : 'FAIL'}: ${table.cells.matched}/${table.cells.total} cells match`;
  const json = { ...totals([{ table, rows }]), misordered: table.misordered };
  const lists = [
    listed('Wrong cells', ['key', 'column', 'expected', 'actual'], json.wrong),
    listed('Missing rows', table.columns, json.missing),
    listed('Extra or duplicate rows', table.columns, json.extra),
  ];
  return {
    passed: table.passed,
    text: [...lists, json.misordered && plain(json.misordered), verdict].filter(Boolean).join('\n\n'),
    json,
  };
}

/** Swaps the changed trials' lines in the run's exports, and leaves the rest as the reporter wrote them. */
function updateExports(saved: SavedTrial[], fresh: SavedTrial[]): void {
  for (const [name, linesOf] of Object.entries({ 'trials.csv': trialLine, 'cells.csv': cellLines })) {
    const file = join(saved[0]?.dir ?? '', '..', name);
    if (!existsSync(file)) continue;
    let text = readFileSync(file, 'utf8');
    for (const [index, trial] of saved.entries()) {
      const [before, after] = [linesOf(trial), linesOf(fresh[index] ?? trial)];
      if (before !== after) text = before === '' ? text + after : text.replace(before, () => after);
    }
    writeAtomically(file, text);
  }
}

async function gradeRun(
  spec: Spec,
  run: string,
): Promise<{ passed: boolean; unjudged: boolean; text: string; json: object }> {
  const saved = readRun(run).filter(({ id }) => id === spec.id);
  if (saved.length === 0) throw new HarnessError(`${run} holds no trial of the eval "${spec.id}".`);
  const changes = [...new Set(saved.flatMap((trial) => changesSince(spec, trial)))].join(', ');
  if (changes)
    console.error(
      `Warning: the spec has changed since these trials ran, which grading cannot make up for: ${changes}.`,
    );
  // Every trial is judged before any is saved, so that broken ground truth leaves the run as it was.
  const fresh: SavedTrial[] = [];
  for (const trial of saved) fresh.push(await regrade(spec, trial));
  for (const trial of fresh.filter(isGraded)) saveRecord(trial.dir, trial);
  updateExports(saved, fresh);

  const trials = fresh.map(({ trial, agent, source, outcome, dir }, index) => ({
    trial,
    agent,
    source,
    outcome,
    was: saved[index]?.outcome,
    dir,
  }));
  const lines = fresh.map((trial, index) => {
    const was = saved[index]?.outcome;
    const heading = plain(
      `Trial ${trial.trial}, ${trial.agent} (${trial.source}): ${trial.outcome}${was === trial.outcome ? '' : `, was ${was}`}`,
    );
    return trial.outcome === 'pass' ? heading : `${heading}\n${failureMessage(trial).replace(/^/gm, '  ')}`;
  });
  const passes = fresh.filter(({ outcome }) => outcome === 'pass').length;
  const passed = passes === fresh.length;
  const verdict = `${passed ? 'PASS' : 'FAIL'}: ${passes}/${fresh.length} trials pass. Their records are updated.`;
  return {
    passed,
    unjudged: !fresh.every(isGraded),
    text: [...lines, verdict].join('\n'),
    json: { ...totals(fresh), trials },
  };
}

export async function grade(specFile: string, subject: string, flags: GradeFlags): Promise<0 | 1 | 2> {
  const spec = loadSpec(specFile);
  const isRun = statSync(findRun(subject) ?? subject, { throwIfNoEntry: false })?.isDirectory();
  const result = isRun ? await gradeRun(spec, subject) : await gradeFile(spec, subject, flags);
  console.log(result.text);
  if (flags.json) printJson({ version: 1, passed: result.passed, ...result.json });
  if ('unjudged' in result && result.unjudged) return 2;
  return result.passed ? 0 : 1;
}
