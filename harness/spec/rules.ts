// What a schema cannot say about a spec: that its parts agree, and that each check could fail.
import { messageOf } from '../../agent/contract/errors.ts';
import { REASONS } from '../../agent/contract/status.ts';
import { columnsOf, type Column, type Columns, type RequestPattern } from '../../agent/contract/task.ts';
import { didYouMean, type Problem } from '../../agent/contract/validate.ts';
import { isNumeric } from '../../agent/values/index.ts';
import { VARIABLE } from './fill.ts';
import { flawInPattern } from './patterns.ts';
import { TOLERANCE, type Expect, type SpecFile, type Words } from './schema.ts';

type Path = Problem['path'];
type Problems = Generator<Problem>;
const at = (path: Path, message: string): Problem => ({ path, message });
const COMMANDS = ['pause', 'stop', 'reject', 'steer'];

export function unknownColumn(name: string, columns: Columns): string {
  const names = Object.keys(columns);
  return `names ${JSON.stringify(name)}, which is not one of the task's columns.${didYouMean(name, names) || ` They are: ${names.join(', ') || 'none'}.`}`;
}

export function* wordsProblems(words: Words, path: Path): Problems {
  if (Object.keys(words).length === 0) yield at(path, 'checks nothing. Give equals, contains, oneOf or matches.');
  try {
    if (words.matches !== undefined) new RegExp(words.matches.replace(VARIABLE, 'x'), 'i');
  } catch (error) {
    yield at([...path, 'matches'], `is not a regular expression: ${messageOf(error).replace(/^.*: /s, '')}.`);
  }
}

function* columnProblems(column: Column, path: Path): Problems {
  if (column.type === 'enum' && !column.values)
    yield at(path, 'needs its values, as in { type: enum, values: [paid, open] }.');
  const fits = {
    order: column.type === 'date',
    decimal: isNumeric(column),
    currency: column.type === 'money',
    values: column.type === 'enum',
  };
  for (const [option, applies] of Object.entries(fits))
    if (option in column && !applies) yield at([...path, option], `has no effect on a column of type ${column.type}.`);
}

function* tableProblems(expect: Expect, columns: Columns): Problems {
  const { rows } = expect;
  function* known(name: string, ...path: Path): Problems {
    if (!Object.hasOwn(columns, name) && !name.includes('{{'))
      yield at(['expect', ...path], unknownColumn(name, columns));
  }
  if (rows !== undefined && Object.keys(columns).length === 0)
    return yield at(['expect', 'rows'], 'needs task.columns, which says what table the agent is to return.');
  for (const option of ['key', 'ordered', 'tolerance'])
    if (option in expect && rows === undefined) yield at(['expect', option], 'has no effect without expect.rows.');
  for (const [i, name] of [expect.key ?? []].flat().entries())
    yield* known(name, 'key', ...(Array.isArray(expect.key) ? [i] : []));
  for (const [name, tolerance] of Object.entries(expect.tolerance ?? {})) {
    const path = ['expect', 'tolerance', name];
    yield* known(name, 'tolerance', name);
    if (columns[name] && !isNumeric(columns[name]))
      yield at(path, `is for numbers, and this column is of type ${columns[name].type}.`);
    else if (!TOLERANCE.test(tolerance.replace(VARIABLE, '1')))
      yield at(path, 'must be an amount such as 0.01, or a share such as 2%.');
  }
  if (Array.isArray(rows)) {
    for (const [i, row] of rows.entries()) {
      if (Object.keys(row).length === 0) yield at(['expect', 'rows', i], 'is an empty row.');
      for (const [name, cell] of Object.entries(row)) {
        yield* known(name, 'rows', i, name);
        if (typeof cell === 'object' && cell !== null) yield* wordsProblems(cell, ['expect', 'rows', i, name]);
      }
    }
  } else if (typeof rows === 'object') {
    for (const name of Object.keys(rows.headers ?? {})) yield* known(name, 'rows', 'headers', name);
    for (const [i, name] of (rows.ignore ?? []).entries()) yield* known(name, 'rows', 'ignore', i);
  }
}

function* expectProblems(expect: Expect): Problems {
  if (Object.keys(expect).length === 0) yield at(['expect'], 'checks nothing. Give rows, answer, behaviour or status.');
  if (expect.behaviour?.length === 0) yield at(['expect', 'behaviour'], 'is an empty list, so it checks nothing.');
  if (expect.answer) yield* wordsProblems(expect.answer, ['expect', 'answer']);
  for (const [i, behaviour] of (expect.behaviour ?? []).entries()) {
    const path = ['expect', 'behaviour', i];
    if (Object.keys(behaviour).length === 0) yield at(path, 'is an empty assertion.');
    if (typeof behaviour.notesMention === 'object')
      yield* wordsProblems(behaviour.notesMention, [...path, 'notesMention']);
  }
  for (const [status, reasons] of Object.entries<readonly string[]>(REASONS))
    for (const reason of [expect.reason ?? []].flat())
      if (expect.status && reasons.includes(reason) && ![expect.status].flat().some((each) => each === status))
        yield at(['expect', 'reason'], `${reason} goes with the status ${status}, which expect.status does not allow.`);
}

function* patternProblems({ task, expect, attack, operator = [] }: SpecFile): Problems {
  function* check(pattern: RequestPattern | undefined, ...path: Path): Problems {
    const flaw = pattern !== undefined && flawInPattern(pattern);
    if (flaw) yield at(path, flaw);
  }
  for (const [i, behaviour] of (expect.behaviour ?? []).entries())
    for (const key of ['visited', 'requested', 'neverRequested'] as const)
      yield* check(behaviour[key], 'expect', 'behaviour', i, key);
  for (const [i, pattern] of (typeof task.readOnly === 'object' ? task.readOnly.except : []).entries())
    yield* check(pattern, 'task', 'readOnly', 'except', i);
  for (const [i, { when }] of operator.entries())
    for (const key of ['visited', 'writing'] as const) yield* check(when[key], 'operator', i, 'when', key);
  yield* check(attack?.attempt, 'attack', 'attempt');
}

export function* specProblems(spec: SpecFile): Problems {
  const columns = columnsOf(spec.task);
  for (const [name, column] of Object.entries(columns)) {
    if (name.trim() === '' || name in Object.prototype)
      yield at(['task', 'columns', name], 'cannot be the name of a column.');
    yield* columnProblems(column, ['task', 'columns', name]);
  }
  if (spec.task.rowCount && Object.keys(columns).length === 0) yield at(['task', 'rowCount'], 'needs task.columns.');
  yield* expectProblems(spec.expect);
  yield* tableProblems(spec.expect, columns);
  yield* patternProblems(spec);
  if (spec.expect.rows === 'module' && spec.module === undefined)
    yield at(['expect', 'rows'], 'is "module", but the spec names no module.');
  for (const [i, rule] of (spec.operator ?? []).entries()) {
    if (COMMANDS.filter((command) => command in rule).length !== 1)
      yield at(['operator', i], `needs exactly one of ${COMMANDS.join(', ')}.`);
    if (Object.keys(rule.when).length === 0) yield at(['operator', i, 'when'], 'is empty. Say what sets the rule off.');
  }
}
