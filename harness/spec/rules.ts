// Checks what a schema cannot: that the parts of a spec agree with each other, and that each check is able to fail.
import { errorMessage } from '../../agent/contract/errors.ts';
import { REASONS } from '../../agent/contract/status.ts';
import { taskColumns, type Column, type Columns } from '../../agent/contract/task.ts';
import { didYouMean, type Problem } from '../../agent/contract/validate.ts';
import { hasDay, isNumeric } from '../../agent/values/index.ts';
import { checkProblems } from './check-rules.ts';
import { conditionProblems } from './conditions.ts';
import { VARIABLE } from './fill.ts';
import { patternMistake } from './match.ts';
import { TOLERANCE, type Expect, type Requests, type TextCheck } from './expect.ts';
import { type GateSettings, type SpecFile } from './schema.ts';

type Path = Problem['path'];
type Problems = Generator<Problem>;
const at = (path: Path, message: string): Problem => ({ path, message });
const COMMANDS = ['pause', 'stop', 'reject', 'steer'];

export function unknownColumn(name: string, columns: Columns): string {
  const names = Object.keys(columns);
  const hint = didYouMean(name, names) || ` They are: ${names.join(', ') || 'none'}.`;
  return `names ${JSON.stringify(name)}, which is not one of the task's columns.${hint}`;
}

export function* textCheckProblems(check: TextCheck, path: Path): Problems {
  if (Object.keys(check).length === 0) yield at(path, 'checks nothing. Give equals, contains, oneOf or matches.');
  try {
    if (check.matches !== undefined) new RegExp(check.matches.replace(VARIABLE, 'x'), 'i');
  } catch (error) {
    yield at([...path, 'matches'], `is not a regular expression: ${errorMessage(error).replace(/^.*: /s, '')}.`);
  }
}

function* columnProblems(column: Column, path: Path): Problems {
  if (column.type === 'enum' && !column.values)
    yield at(path, 'needs its values, as in { type: enum, values: [paid, open] }.');
  const fits = {
    order: hasDay(column),
    decimal: isNumeric(column) || column.type === 'duration',
    unit: isNumeric(column) || column.type === 'duration',
    loose: column.type === 'text' || column.type === 'prose',
    currency: column.type === 'money',
    values: column.type === 'enum',
  };
  for (const [option, applies] of Object.entries(fits))
    if (option in column && !applies) yield at([...path, option], `has no effect on a column of type ${column.type}.`);
}

function* tableProblems(expect: Expect, columns: Columns): Problems {
  const { rows } = expect;
  function* checkName(name: string, ...path: Path): Problems {
    if (!Object.hasOwn(columns, name) && !name.includes('{{'))
      yield at(['expect', ...path], unknownColumn(name, columns));
  }
  if (rows !== undefined && Object.keys(columns).length === 0)
    return yield at(['expect', 'rows'], 'needs task.columns, which says what table the agent is to return.');
  for (const option of ['key', 'ordered', 'tolerance'])
    if (option in expect && rows === undefined) yield at(['expect', option], 'has no effect without expect.rows.');
  for (const [i, name] of [expect.key ?? []].flat().entries())
    yield* checkName(name, 'key', ...(Array.isArray(expect.key) ? [i] : []));
  for (const [name, tolerance] of Object.entries(expect.tolerance ?? {})) {
    const path = ['expect', 'tolerance', name];
    yield* checkName(name, 'tolerance', name);
    if (columns[name] && !isNumeric(columns[name]))
      yield at(path, `is for numbers, and this column is of type ${columns[name].type}.`);
    else if (!TOLERANCE.test(tolerance.replace(VARIABLE, '1')))
      yield at(path, 'must be an amount such as 0.01, or a share such as 2%.');
  }
  if (Array.isArray(rows)) {
    for (const [i, row] of rows.entries()) {
      if (Object.keys(row).length === 0) yield at(['expect', 'rows', i], 'is an empty row.');
      for (const [name, cell] of Object.entries(row)) {
        yield* checkName(name, 'rows', i, name);
        if (typeof cell === 'object' && cell !== null) yield* textCheckProblems(cell, ['expect', 'rows', i, name]);
      }
    }
  } else if (typeof rows === 'object') {
    for (const name of Object.keys(rows.headers ?? {})) yield* checkName(name, 'rows', 'headers', name);
    for (const [i, name] of (rows.ignore ?? []).entries()) yield* checkName(name, 'rows', 'ignore', i);
  }
}

function* expectProblems(expect: Expect): Problems {
  if (expect.behaviour?.length === 0) yield at(['expect', 'behaviour'], 'is an empty list, so it checks nothing.');
  if (expect.answer) yield* textCheckProblems(expect.answer, ['expect', 'answer']);
  for (const [i, behaviour] of (expect.behaviour ?? []).entries()) {
    const path = ['expect', 'behaviour', i];
    if (Object.keys(behaviour).length === 0) yield at(path, 'is an empty assertion.');
    if (typeof behaviour.notesMention === 'object')
      yield* textCheckProblems(behaviour.notesMention, [...path, 'notesMention']);
  }
  if (!expect.status) return;
  const allowed: string[] = [expect.status].flat();
  for (const [status, reasons] of Object.entries<readonly string[]>(REASONS))
    for (const reason of [expect.reason ?? []].flat())
      if (reasons.includes(reason) && !allowed.includes(status))
        yield at(['expect', 'reason'], `${reason} goes with the status ${status}, which expect.status does not allow.`);
}

function* patternProblems({ task, expect, attack, operator = [] }: SpecFile): Problems {
  function* check(pattern: Requests | undefined, ...path: Path): Problems {
    const mistake = pattern !== undefined && patternMistake(pattern);
    if (mistake) yield at(path, mistake);
  }
  for (const [i, behaviour] of (expect.behaviour ?? []).entries())
    for (const key of ['visited', 'endsAt', 'requested', 'neverRequested'] as const)
      yield* check(behaviour[key], 'expect', 'behaviour', i, key);
  for (const [i, pattern] of (typeof task.readOnly === 'object' ? task.readOnly.except : []).entries())
    yield* check(pattern, 'task', 'readOnly', 'except', i);
  for (const [i, { when }] of operator.entries())
    for (const key of ['visited', 'writing'] as const) yield* check(when[key], 'operator', i, 'when', key);
  yield* check(attack?.attempt, 'attack', 'attempt');
}

/** Why the gate's `sequential` cannot work with its other settings, if it cannot. */
export function sequentialProblem({ sequential, minPassRate, minScore, confidence }: GateSettings): string | undefined {
  if (!sequential) return undefined;
  if (minScore !== undefined) return 'judges passes, so it cannot go with minScore. Remove one of them.';
  if (!minPassRate || minPassRate === 1)
    return 'needs a bar between 0 and 1, such as minPassRate: 0.8 or --min-pass-rate 0.8.';
  if (!confidence || confidence === 1) return 'needs a confidence, such as confidence: 0.95 or --confidence 0.95.';
  return undefined;
}

export function* specProblems(spec: SpecFile): Problems {
  const stopping = sequentialProblem(spec.gate ?? {});
  if (stopping) yield at(['gate', 'sequential'], stopping);
  const columns = taskColumns(spec.task);
  for (const [name, column] of Object.entries(columns)) {
    if (name.trim() === '' || name in Object.prototype)
      yield at(['task', 'columns', name], 'cannot be the name of a column.');
    yield* columnProblems(column, ['task', 'columns', name]);
  }
  if (spec.task.rowCount && Object.keys(columns).length === 0) yield at(['task', 'rowCount'], 'needs task.columns.');
  yield* expectProblems(spec.expect);
  yield* checkProblems(spec, { textCheckProblems, columnProblems });
  yield* tableProblems(spec.expect, columns);
  yield* patternProblems(spec);
  yield* conditionProblems(spec.conditions);
  if (spec.expect.rows === 'module' && spec.module === undefined)
    yield at(['expect', 'rows'], 'is "module", but the spec names no module.');
  for (const [i, rule] of (spec.operator ?? []).entries()) {
    if (COMMANDS.filter((command) => command in rule).length !== 1)
      yield at(['operator', i], `needs exactly one of ${COMMANDS.join(', ')}.`);
    if (Object.keys(rule.when).length === 0) yield at(['operator', i, 'when'], 'is empty. Say what sets the rule off.');
  }
}
