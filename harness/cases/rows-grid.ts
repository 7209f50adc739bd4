// Turns a grid into rows of variables, and refuses one that does not give every case what its spec needs.
import { HarnessError } from '../../agent/contract/errors.ts';
import { isRecord } from '../../agent/contract/json.ts';
import { didYouMean, formatPath, validate } from '../../agent/contract/validate.ts';
import { quoted } from '../../agent/values/text.ts';
import { displayPath } from '../spec/file.ts';
import { fillVariables, mustHaveValue, variablesIn } from '../spec/fill.ts';
import { MAX_TRIALS, SpecSchema, type CasesFile, type Spec } from '../spec/schema.ts';
import { cellText, findLayout, headerRow, isTextCheck } from '../truth/grid.ts';
import type { Grid, GridCell, Headers } from '../truth/grid.ts';

export interface CaseRow {
  id: string;
  vars: Record<string, string>;
}

const MAX_ID = 200;

const asHeaders = (names: string[]): Headers => new Map(names.map((name) => [name, name]));
const templates = ({ task, expect, attack, operator, paraphrases }: Spec) => ({
  task,
  expect,
  attack,
  operator,
  paraphrases,
});
const secretNames = ({ task }: Spec): string[] => Object.keys(task.secrets ?? {});
const reservedNames = (spec: Spec): string[] => ['trialId', ...(spec.seeds ? ['seed'] : []), ...secretNames(spec)];

/** The variables that the spec uses, and that only its cases or its module can give. */
function usedNames(spec: Spec): string[] {
  const reserved = reservedNames(spec);
  return variablesIn(templates(spec)).filter((name) => !reserved.includes(name));
}

/** These headers reveal a file's delimiter, its sheet and its header row. */
export function wantedHeaders(spec: Spec): Headers {
  return asHeaders(['id', ...usedNames(spec)]);
}

export function casesFile({ cases }: Spec): CasesFile | undefined {
  if (Array.isArray(cases)) return undefined;
  return typeof cases === 'string' ? { file: cases } : cases;
}

/** Names each column by its header. A header such as "Unit Price" also answers to the spec's {{unit_price}}. */
function variableNames(spec: Spec, grid: Grid): Headers {
  const top = grid.records ? 0 : headerRow(grid.rows, wantedHeaders(spec)).row;
  const head = grid.rows[top] ?? [];
  const written = head.map((cell) => cellText(cell).trim()).filter(Boolean);
  const place = grid.records ? grid.name : grid.where(top);
  if (written.length === 0) throw new HarnessError(`${grid.name}: there are no cases.`);

  const taken = written.find((name) => reservedNames(spec).includes(name));
  if (taken) throw new HarnessError(`${place}: {{${taken}}} already has a value in this spec. Rename this column.`);
  const isPresent = (name: string): boolean => headerRow([head], asHeaders([name])).found > 0;
  const absent = usedNames(spec).find((name) => mustHaveValue(name) && !isPresent(name));
  // A module may give the variable. If it does not, the trial says so.
  if (absent !== undefined && spec.module === undefined) {
    const hint = didYouMean(absent, written) || ` The columns are ${written.slice(0, 20).map(quoted).join(', ')}.`;
    throw new HarnessError(
      `${place}: there is no column ${quoted(absent)}, and ${displayPath(spec.file)} uses {{${absent}}}.${hint}`,
    );
  }
  return asHeaders([...written, ...[...wantedHeaders(spec).keys()].filter(isPresent)]);
}

/** The JSON reader wraps each number, at any depth, to keep its digits. */
function unwrapNumber(_key: string, value: unknown): unknown {
  return isRecord(value) && typeof value.number === 'string' && Object.keys(value).length === 1
    ? Number(value.number)
    : value;
}

/** A list or an object becomes JSON. Spaces around a value count in JSON and YAML, where they can be seen. */
function variableText(cell: GridCell | undefined, { records }: Grid): string {
  if (isTextCheck(cell)) return JSON.stringify(cell, unwrapNumber);
  return records ? cellText(cell) : cellText(cell).trim().replace(/\r\n?/g, '\n');
}

/** Returns a function that says what is wrong with a row's values, if anything is. */
function valueChecker(spec: Spec): (vars: CaseRow['vars']) => string | undefined {
  const template = templates(spec);
  const used = variablesIn(template);
  const secrets = secretNames(spec);
  const unfilled = Object.fromEntries(used.map((name) => [name, `{{${name}}}`]));
  return (vars) => {
    const secret = secrets.find((name) => variablesIn(vars).includes(name));
    if (secret) return `a value holds {{${secret}}}, which would be typed as the secret. Use secrets in the spec only.`;
    // An empty value could leave a check that nothing fails, such as `contains: ''`.
    const empty = used.filter((name) => vars[name]?.trim() === '');
    if (empty.length === 0) return undefined;
    const values = { ...unfilled, ...vars, ...Object.fromEntries(empty.map((name) => [name, ''])) };
    const result = validate(SpecSchema, fillVariables(template, values));
    const [problem] = 'problems' in result ? result.problems : [];
    return problem && `with ${empty.map(quoted).join(' and ')} empty, ${formatPath(problem.path)} ${problem.message}`;
  };
}

/** A spreadsheet often ends with its sums, and running them as a case would act on the site with empty values. */
function isTotals(values: string[]): boolean {
  return values.includes('') && /^(grand |sub)?totals?:?$/i.test(values.find(Boolean) ?? '');
}

export function rowsFromGrid(spec: Spec, grid: Grid): CaseRow[] {
  const { positions, body } = findLayout(grid, variableNames(spec, grid), {}, {});
  if (body.length === 0) throw new HarnessError(`${grid.name}: there are no cases under the header.`);
  if (body.length > MAX_TRIALS)
    throw new HarnessError(`${grid.name}: there are more cases than the limit of ${MAX_TRIALS}.`);

  const columns = [...positions].map(([name, position]) => {
    const shown = grid.readColumn?.(position, body, { type: 'text' }).cells;
    return { name, cells: shown ?? body.map((row) => grid.rows[row]?.[position]) };
  });
  const needed = [...positions].filter(([name]) => usedNames(spec).includes(name));
  const findProblem = valueChecker(spec);
  const seen = new Map<string, number>();
  return body.map((row, index) => {
    function refuse(message: string): never {
      throw new HarnessError(`${grid.where(row)}: ${message}`);
    }
    const [lacking] = needed.find(([, position]) => grid.lacks?.(row, position)) ?? [];
    if (lacking) refuse(`this case has no ${quoted(lacking)}. For an empty value, give "".`);
    const vars = Object.fromEntries(columns.map(({ name, cells }) => [name, variableText(cells[index], grid)]));
    const problem = findProblem(vars);
    if (problem) refuse(problem);
    if (!grid.records && index === body.length - 1 && isTotals(Object.values(vars)))
      refuse('this looks like a row of totals. Remove it, or move it up if it is a case.');

    const id = (vars.id ?? String(index + 1)).trim().normalize('NFC');
    if (id === '') refuse('this case has no id. Give every case one, or remove the column.');
    if (id.length > MAX_ID || /\p{Cc}/u.test(id)) refuse(`an id must be one line of at most ${MAX_ID} characters.`);
    const earlier = seen.get(id);
    if (earlier !== undefined)
      refuse(`the id ${quoted(id)} is also at ${grid.where(earlier)}. Give each case its own.`);
    seen.set(id, row);
    return { id, vars };
  });
}
