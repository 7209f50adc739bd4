// Reads a spec's `cases` with the ground truth's readers. Each row is a case, and each column a variable.
import { execFileSync } from 'node:child_process';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { HarnessError } from '../../agent/contract/errors.ts';
import { didYouMean } from '../../agent/contract/validate.ts';
import { quoted } from '../../agent/values/text.ts';
import { displayPath } from '../spec/file.ts';
import type { Spec } from '../spec/schema.ts';
import { isWorkbook, textGrid } from '../truth/load.ts';
import { recordsGrid } from '../truth/records.ts';
import { casesFile, rowsFromGrid, wantedHeaders, type CaseRow } from './rows-grid.ts';

/** Playwright declares tests synchronously and workbooks are read asynchronously, so another process reads them. */
function workbookRows(spec: Spec): CaseRow[] {
  const script = fileURLToPath(new URL('./rows-workbook.js', import.meta.url));
  const output = execFileSync(process.execPath, [script, spec.file], { encoding: 'utf8', maxBuffer: Infinity });
  const result = JSON.parse(output) as { rows: CaseRow[] } | { error: string };
  if ('error' in result) throw new HarnessError(result.error);
  return result.rows;
}

function readRows(spec: Spec): CaseRow[] {
  if (Array.isArray(spec.cases)) {
    const place = (...path: number[]): string => `${displayPath(spec.file)}:${spec.locate('cases', ...path).line}`;
    return rowsFromGrid(spec, recordsGrid(place(), spec.cases, place));
  }
  const source = casesFile(spec);
  if (!source) return [];
  if (isWorkbook(source.file)) return workbookRows(spec);
  return rowsFromGrid(spec, textGrid(source, dirname(spec.file), wantedHeaders(spec), 'cases'));
}

const loaded = new WeakMap<Spec, Map<string, CaseRow>>();

/** The rows by their ids, in the file's order. It is empty only if the spec has no `cases`. */
export function rowsOf(spec: Spec): Map<string, CaseRow> {
  const rows = loaded.get(spec) ?? new Map(readRows(spec).map((row) => [row.id, row]));
  loaded.set(spec, rows);
  return rows;
}

/** Returns the row that `--case` names. */
export function findRow(spec: Spec, id: string): CaseRow {
  const rows = rowsOf(spec);
  const row = rows.get(id.normalize('NFC'));
  if (row) return row;
  const ids = [...rows.keys()];
  const listed = `${ids.slice(0, 10).join(', ') || 'none'}${ids.length > 10 ? ', …' : ''}`;
  const hint = didYouMean(id, ids) || ` Its cases are: ${listed}.`;
  throw new HarnessError(`${displayPath(spec.file)} has no case ${quoted(id)}.${hint}`);
}
