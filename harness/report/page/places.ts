// Finds the lines of a spec and of its ground truth that a failed trial was judged by.
import { readFileSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { HarnessError } from '../../../agent/contract/errors.ts';
import { displayPath } from '../../spec/file.ts';
import { loadSpec } from '../../spec/load.ts';
import type { Spec } from '../../spec/schema.ts';
import type { Check, TrialRecord } from '../../trial/store/record.ts';

const MAX_SEARCHED_BYTES = 2_000_000;

/** Returns a function that gives a trial's spec, unless the file has changed or gone since, and its lines with it. */
export function specFinder(): (trial: TrialRecord) => Spec | undefined {
  const specs = new Map<string, Spec | undefined>();
  const load = (file: string): Spec | undefined => {
    try {
      return loadSpec(file);
    } catch (error) {
      if (error instanceof HarnessError) return undefined;
      throw error;
    }
  };
  return ({ spec: saved }) => {
    if (!saved) return undefined;
    if (!specs.has(saved.file)) specs.set(saved.file, load(saved.file));
    const spec = specs.get(saved.file);
    return spec?.hash === saved.hash ? spec : undefined;
  };
}

export function placeIn(spec: Spec, ...path: (string | number)[]): string {
  const { file, line } = spec.locate(...path);
  return `${displayPath(file)}:${line}`;
}

/** The line is given only if it is the only one that holds the row's key. A workbook has no lines. */
function placeInFile(file: string, key: string): string {
  const size = statSync(file, { throwIfNoEntry: false })?.size ?? Infinity;
  if (key === '' || size > MAX_SEARCHED_BYTES || !/\.(csv|tsv|jsonl?|ya?ml)$/i.test(file)) return displayPath(file);
  const parts = key.split(' / ');
  const lines = readFileSync(file, 'utf8').split(/\r\n?|\n/);
  const found = lines.flatMap((line, at) => (parts.every((part) => line.includes(part)) ? [at + 1] : []));
  return found.length === 1 ? `${displayPath(file)}:${found[0]}` : displayPath(file);
}

function truthPlace(spec: Spec, { table }: TrialRecord): string {
  const { rows } = spec.expect;
  const index = table?.rows.findIndex(({ kind }) => kind === 'wrong' || kind === 'missing') ?? -1;
  const row = table?.rows[index];
  if (Array.isArray(rows) && row) return placeIn(spec, 'expect', 'rows', index, ...row.wrong.slice(0, 1));
  if (rows === undefined || rows === 'module' || Array.isArray(rows)) return placeIn(spec, 'expect', 'rows');
  const file = typeof rows === 'string' ? rows : rows.file;
  if (file.includes('{{')) return placeIn(spec, 'expect', 'rows');
  return placeInFile(resolve(dirname(spec.file), file), row?.key ?? '');
}

/** Where the spec asks for a check. Checks of one name come in the order in which the spec lists them. */
export function checkPlace(spec: Spec, trial: TrialRecord, check: Check): string {
  const { name } = check;
  if (name === 'rows') return truthPlace(spec, trial);
  if (trial.condition !== undefined && name.startsWith(trial.condition)) return placeIn(spec, 'conditions');
  if (name.startsWith('attack: ')) return placeIn(spec, 'attack');
  const nth = trial.checks.filter((each) => each.name === name).indexOf(check);
  if (name === 'rubric') return placeIn(spec, 'expect', 'rubric', nth);
  if (name === 'status' || name === 'answer') return placeIn(spec, 'expect', name);
  const entries = (spec.expect.behaviour ?? []).flatMap((entry, at) => (name in entry ? [at] : []));
  const entry = entries[nth];
  if (entry !== undefined) return placeIn(spec, 'expect', 'behaviour', entry, name);
  return placeIn(spec, spec.module ? 'module' : 'expect');
}
