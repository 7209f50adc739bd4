// Reads trials from a CSV of eval,trial,passed, such as another harness's results or a run's own trials.csv.
import { HarnessError } from '../../agent/contract/errors.ts';
import type { Outcome } from '../../agent/contract/events.ts';
import type { Source } from '../../agent/contract/status.ts';
import { quoted } from '../../agent/values/reading.ts';
import { delimitedGrid } from '../spec/delimited.ts';
import { readBytes, shownPath, textOf } from '../spec/file.ts';
import { headerRow, layoutOf, textIn, type Grid } from '../spec/grid.ts';
import { CATEGORIES, type Sample } from './sample.ts';

const MEGABYTES = 100;
const NEEDED = ['eval', 'trial', 'passed'];
const OPTIONAL = [
  'outcome',
  'agent',
  'source',
  'project',
  'category',
  'false_success',
  'min_pass_rate',
  'gate_confidence',
];
const SOURCES: Source[] = ['live', 'replay', 'scripted', 'external'];
const WORDS: [RegExp, Outcome][] = [
  [/^(1([.,]0+)?|true|t|yes|y|pass(ed)?)$/i, 'pass'],
  [/^(0([.,]0+)?|false|f|no|n|fail(ed)?)$/i, 'fail'],
  [/^error$/i, 'error'],
  [/^skip(ped)?$/i, 'skipped'],
];

const headersOf = (names: string[]): Map<string, string> => new Map(names.map((name) => [name, name]));
const outcomeIn = (text: string): Outcome | undefined => WORDS.find(([words]) => words.test(text))?.[1];

async function gridOf(file: string): Promise<Grid> {
  const bytes = readBytes(file, MEGABYTES);
  const name = shownPath(file);
  if (/\.xls[xm]$/i.test(file))
    return (await import('../spec/workbook.ts')).workbookGrid(name, bytes, headersOf(NEEDED), undefined);
  return delimitedGrid(
    name,
    textOf(file, bytes, 'utf-8', 'Save it as UTF-8 ("CSV UTF-8" in Excel).'),
    headersOf(NEEDED),
  );
}

function sampleOf(
  cell: (name: string) => string,
  refuse: (name: string, wanted: string) => never,
): Omit<Sample, 'trial'> {
  const share = (name: string): number | undefined => {
    const value = Number(cell(name).replace(',', '.'));
    return cell(name) === '' ? undefined : value >= 0 && value <= 1 ? value : refuse(name, 'a number from 0 to 1');
  };
  const outcome =
    outcomeIn(cell('passed') || cell('outcome')) ??
    refuse('passed', '1 or 0, true or false, or error for a trial that was not judged');
  // In other people's files a column called source may mean anything, and then nothing is known of who acted.
  const source = SOURCES.find((each) => each === cell('source').toLowerCase()) ?? 'external';
  return {
    id: cell('eval') || refuse('eval', "the eval's name"),
    project: cell('project') || undefined,
    agent: cell('agent') || 'agent',
    source,
    outcome,
    category: CATEGORIES.find((each) => each === cell('category')),
    falseSuccess: outcomeIn(cell('false_success')) === 'pass',
    gate: { minPassRate: share('min_pass_rate'), confidence: share('gate_confidence') },
  };
}

export async function readOutcomes(file: string): Promise<Sample[]> {
  const grid = await gridOf(file);
  const has = (name: string, rows: Grid['rows']): boolean => headerRow(rows, headersOf([name])).found > 0;
  const head = [grid.rows[headerRow(grid.rows, headersOf(NEEDED)).row] ?? []];
  const lacking = NEEDED.find((name) => !has(name, head));
  if (lacking)
    throw new HarnessError(
      `${grid.name}: no column is headed "${lacking}". A CSV of trials needs ${NEEDED.join(',')}.`,
    );
  const names = [...NEEDED, ...OPTIONAL.filter((name) => has(name, head))];
  const optional = Object.fromEntries(OPTIONAL.map((name) => [name, { type: 'text' as const, optional: true }]));
  const { positions, body } = layoutOf(grid, headersOf(names), optional, {});
  if (body.length === 0) throw new HarnessError(`${grid.name}: there are no trials under the header.`);

  const seen = new Map<string, number>();
  return body.map((row) => {
    const cell = (name: string): string =>
      textIn(grid.rows[row]?.[positions.get(name) ?? -1])
        .normalize('NFC')
        .trim();
    const refuse = (name: string, wanted: string): never => {
      throw new HarnessError(
        `${grid.where(row)}, column "${name}": found ${cell(name) ? quoted(cell(name)) : 'nothing'}. Give ${wanted}.`,
      );
    };
    const sample = sampleOf(cell, refuse);
    const label = cell('trial') || refuse('trial', "the trial's number");
    const key = JSON.stringify([sample.id, sample.project, sample.agent, sample.source, label]);
    const earlier = seen.get(key);
    if (earlier !== undefined)
      throw new HarnessError(
        `${grid.where(row)}: trial ${quoted(label)} of ${quoted(sample.id)} is also at ${grid.where(earlier)}. Remove one, or tell them apart in a column headed agent.`,
      );
    seen.set(key, row);
    return { ...sample, trial: row };
  });
}
