// Checks what the schema of `expect` cannot: that typed values, requests and `within` are able to pass and to fail.
import type { Column } from '../../agent/contract/task.ts';
import type { Problem } from '../../agent/contract/validate.ts';
import { isNumeric, readValue } from '../../agent/values/index.ts';
import { TOLERANCE, type Expect, type Requested, type TextCheck, type ValueCheck } from './expect.ts';
import { carriesCredentials } from './match.ts';
import type { SpecFile } from './schema.ts';

type Path = Problem['path'];
type Problems = Generator<Problem>;

/** The rules that these checks share with the rest of a spec. */
interface SharedRules {
  textCheckProblems(check: TextCheck, path: Path): Problems;
  columnProblems(column: Column, path: Path): Problems;
}

const at = (path: Path, message: string): Problem => ({ path, message });
const isFixed = (text: string): boolean => !text.includes('{{');

/** True if only a module's `check` could judge the trial. */
export function checksNothing(expect: Expect): boolean {
  return Object.keys(expect).every((key) => key === 'within');
}

function* valueProblems(check: ValueCheck, path: Path, shared: SharedRules): Problems {
  const { equals, oneOf, contains, matches, tolerance, type, ...options } = check;
  if (type === undefined) {
    for (const key of Object.keys({ ...options, ...(tolerance && { tolerance }) }))
      yield at([...path, key], 'has no effect without a type, such as type: text.');
    return;
  }
  const column = { ...options, type };
  yield* shared.columnProblems(column, path);
  if (contains !== undefined || matches !== undefined || (equals === undefined) === (oneOf === undefined))
    yield at(path, 'has a type, so it compares one whole value. Give either equals or oneOf.');
  if (tolerance !== undefined && isFixed(tolerance) && !(isNumeric(column) && TOLERANCE.test(tolerance)))
    yield at([...path, 'tolerance'], 'needs a type of number, and an amount such as 0.01 or a share such as 2%.');
  // A relative address can be read only once the site is known.
  if (type === 'url') return;
  for (const text of [equals ?? [], oneOf ?? []].flat().filter(isFixed)) {
    const read = readValue(text, column);
    if ('invalid' in read) yield at(path, `expects what is not a value of the type ${type}: ${read.invalid}.`);
  }
}

function* requestProblems(request: Requested, path: Path, shared: SharedRules): Problems {
  for (const status of [request.status ?? []].flat().filter(isFixed))
    if (!/^[1-5](\d\d|xx)$/i.test(status))
      yield at([...path, 'status'], `has "${status}". Give a status such as 201, or a class such as 2xx.`);
  for (const name of Object.keys(request.headers ?? {}).filter(carriesCredentials))
    yield at(
      [...path, 'headers', name],
      "may carry credentials, so it is never saved. Ask the site in a module's check.",
    );
  if (request.last && request.count !== undefined)
    yield at([...path, 'count'], 'cannot go with last, which looks at one request. Write two assertions.');
  if (request.ignoreQuery && !request.query) yield at([...path, 'ignoreQuery'], 'has no effect without query.');
  for (const [i, name] of (request.ignoreQuery ?? []).entries())
    if (typeof name !== 'string') yield* shared.textCheckProblems(name, [...path, 'ignoreQuery', i]);
  for (const part of ['fields', 'query', 'headers'] as const) {
    const checks = request[part];
    if (part !== 'query' && checks && Object.keys(checks).length === 0)
      yield at([...path, part], 'is empty, so it checks nothing.');
    for (const [name, check] of Object.entries(checks ?? {})) {
      if (typeof check !== 'object' || check === null || Array.isArray(check)) continue;
      yield* shared.textCheckProblems(check, [...path, part, name]);
      yield* valueProblems(check, [...path, part, name], shared);
    }
  }
}

export function* checkProblems({ expect, module }: SpecFile, shared: SharedRules): Problems {
  const { answer, behaviour = [], within } = expect;
  const canWait = module !== undefined || behaviour.some((each) => each.requested ?? each.visited ?? each.endsAt);
  if (checksNothing(expect) && module === undefined)
    yield at(['expect'], 'checks nothing. Give rows, answer, behaviour or status, or a module with a check.');
  else if (within !== undefined && !canWait)
    yield at(['expect', 'within'], "has no effect without requested, visited, endsAt or a module's check.");
  if (answer) yield* valueProblems(answer, ['expect', 'answer'], shared);
  for (const [i, { requested }] of behaviour.entries())
    if (typeof requested === 'object' && 'url' in requested)
      yield* requestProblems(requested, ['expect', 'behaviour', i, 'requested'], shared);
}
