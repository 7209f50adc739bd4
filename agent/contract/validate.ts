// Checks a value against a schema, and says what is wrong in plain words.
import type { TSchema } from '@sinclair/typebox';
import { Ajv, type ErrorObject, type Options, type ValidateFunction } from 'ajv';
import { distance } from 'fastest-levenshtein';

export interface Problem {
  /** The path leads to the wrong value or the unknown key. For a missing key, it leads to the object that lacks it. */
  path: (string | number)[];
  /** The message completes a sentence that starts with the path, such as `must be at least 1, not 0.` */
  message: string;
  /** The name of the missing key, if that is the problem. */
  missingKey?: string;
  /** For an unknown key, this is the known key that it is probably a misspelling of. */
  suggestedKey?: string;
}
type Path = Problem['path'];

/** The parts of JSON Schema that our schemas use. */
export interface JsonSchema {
  type?: string;
  anyOf?: JsonSchema[];
  enum?: unknown[];
  const?: unknown;
  items?: JsonSchema;
  properties?: Record<string, JsonSchema>;
  additionalProperties?: JsonSchema | boolean;
}

const MAX_ERRORS = 50;
const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  integer: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'keys and values',
  null: 'empty',
};
const BOUNDS: Record<string, string> = { '>=': 'at least', '>': 'more than', '<=': 'at most', '<': 'less than' };

/** Ajv is made when it is first needed, so that it adds nothing to start-up. It compiles each schema only once. */
function lazyCompiler(options: Options): (schema: JsonSchema) => ValidateFunction {
  let ajv: Ajv | undefined;
  return (schema) => {
    ajv ??= new Ajv({ strict: false, meta: false, validateSchema: false, code: { optimize: false }, ...options });
    return ajv.compile(schema);
  };
}
const compileWithErrors = lazyCompiler({ allErrors: true, verbose: true, ownProperties: true });
const compileFast = lazyCompiler({ messages: false });

function nearestName(word: string, names: readonly string[]): string | undefined {
  const lower = word.slice(0, 100).toLowerCase();
  const sortLetters = (text: string) => text.split('').sort().join('');
  function countTypos(name: string): number {
    const edits = distance(lower, name.toLowerCase());
    // Swapping two letters takes two edits, but is only one typo.
    return edits === 2 && sortLetters(lower) === sortLetters(name.toLowerCase()) ? 1 : edits;
  }
  const best = names.toSorted((a, b) => countTypos(a) - countTypos(b))[0];
  return best !== undefined && countTypos(best) <= Math.max(1, Math.floor(best.length / 3)) ? best : undefined;
}

/** Returns ` Did you mean "x"?`, or empty text when none of the names is close to the word. */
export function didYouMean(word: string, names: readonly string[]): string {
  const name = nearestName(word, names);
  return name === undefined ? '' : ` Did you mean "${name}"?`;
}

/** Writes a path as in JavaScript, such as `expect.rows[0].id`. */
export function formatPath(path: Path): string {
  const steps = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`));
  return steps.join('').replace(/^\./, '');
}

export function unionBranches(schema: JsonSchema): JsonSchema[] {
  return schema.anyOf ? schema.anyOf.flatMap(unionBranches) : [schema];
}

function jsonType(value: unknown): string {
  if (value === null) return 'null';
  return Array.isArray(value) ? 'array' : typeof value;
}

function describeValue(value: unknown): string {
  if (typeof value === 'object' || value === undefined) return TYPE_NAMES[jsonType(value)] ?? 'empty';
  return (JSON.stringify(value) ?? typeof value).slice(0, 80);
}

function notListed(value: unknown, allowed: unknown[]): string {
  const hint = typeof value === 'string' ? didYouMean(value, allowed.map(String)) : '';
  return `must be ${allowed.length > 1 ? 'one of ' : ''}${allowed.join(', ')}, not ${describeValue(value)}.${hint}`;
}

function wrongType(value: unknown, schemas: JsonSchema[]): string {
  const wanted = [...new Set(schemas.map(({ type = '' }) => TYPE_NAMES[type] ?? type))].join(', or ');
  return value === null ? `is empty, but must be ${wanted}.` : `must be ${wanted}, not ${describeValue(value)}.`;
}

/** Reports only the problems of the branch that the writer most likely meant. */
function unionProblems(union: JsonSchema, value: unknown, path: Path): Problem[] {
  const all = unionBranches(union);
  const branches = all.filter(({ type }) => (type === 'integer' ? 'number' : type) === jsonType(value));
  if (branches.length === 0) return [{ path, message: wrongType(value, all) }];
  const constants = branches.map((branch) => branch.const);
  if (branches.length > 1 && !constants.includes(undefined)) return [{ path, message: notListed(value, constants) }];

  // A tag is a key that has a fixed value in every branch, as `action` has in a playbook's steps.
  const fixedValues = (key: string) => branches.map(({ properties }) => properties?.[key]?.const);
  const tag = Object.keys(branches[0]?.properties ?? {}).find((key) => !fixedValues(key).includes(undefined));
  if (tag === undefined || branches.length === 1)
    return branches.map((branch) => findProblems(branch, value, path)).reduce((a, b) => (b.length < a.length ? b : a));
  const tags = fixedValues(tag);
  const given = (value as Record<string, unknown>)[tag];
  const branch = branches[tags.indexOf(given)];
  if (branch) return findProblems(branch, value, path);
  if (given === undefined) return [{ path, message: `needs "${tag}": one of ${tags.join(', ')}.` }];
  return [{ path: [...path, tag], message: notListed(given, tags) }];
}

function unknownKey(key: string, schema: JsonSchema, path: Path): Problem {
  const known = Object.keys(schema.properties ?? {});
  const hint = didYouMean(key, known) || ` The keys here are ${known.join(', ')}.`;
  return { path: [...path, key], message: `is not a known key.${hint}`, suggestedKey: nearestName(key, known) };
}

function explainValue({ keyword, params, data, message }: ErrorObject, schema: JsonSchema): string {
  if (keyword === 'type') return wrongType(data, [schema]);
  if (keyword === 'enum' || keyword === 'const') return notListed(data, schema.enum ?? [schema.const]);
  if (keyword === 'pattern') return `must match ${params.pattern}, and ${describeValue(data)} does not.`;
  if (['minLength', 'minItems', 'minProperties'].includes(keyword) && params.limit === 1) return 'must not be empty.';
  if (params.comparison) return `must be ${BOUNDS[params.comparison]} ${params.limit}, not ${describeValue(data)}.`;
  return `${message}.`;
}

function explain(error: ErrorObject, path: Path): Problem[] {
  const schema = error.parentSchema as JsonSchema;
  const { additionalProperty, missingProperty: missingKey } = error.params;
  if (error.keyword === 'anyOf') return unionProblems(schema, error.data, path);
  if (error.keyword === 'additionalProperties') return [unknownKey(additionalProperty, schema, path)];
  if (error.keyword === 'required') return [{ path, message: `needs "${missingKey}".`, missingKey }];
  return [{ path, message: explainValue(error, schema) }];
}

/** Turns a JSON pointer such as `/rows/0` into a path. Only the value can say whether `0` is an index or a key. */
function pointerToPath(pointer: string, root: unknown): Path {
  const path: Path = [];
  let value = root;
  for (const escaped of pointer.split('/').slice(1)) {
    const key = escaped.replaceAll('~1', '/').replaceAll('~0', '~');
    path.push(Array.isArray(value) ? Number(key) : key);
    value = (value as Record<string, unknown>)[key];
  }
  return path;
}

function dropRedundantErrors(errors: ErrorObject[]): ErrorObject[] {
  const kept: ErrorObject[] = [];
  for (const error of errors) {
    // Ajv lists the errors of a union's branches just before the union's own error, which is the one that we explain.
    while (error.keyword === 'anyOf' && kept.at(-1)?.schemaPath.startsWith(`${error.schemaPath}/`)) kept.pop();
    const hasWrongType = kept.at(-1)?.keyword === 'type' && kept.at(-1)?.instancePath === error.instancePath;
    if (!hasWrongType || (error.keyword !== 'enum' && error.keyword !== 'const')) kept.push(error);
  }
  return kept;
}

function findProblems(schema: JsonSchema, value: unknown, base: Path): Problem[] {
  const check = compileWithErrors(schema);
  if (check(value)) return [];

  const errors = dropRedundantErrors(check.errors ?? []).slice(0, MAX_ERRORS);
  const problems = errors.flatMap((error) => explain(error, [...base, ...pointerToPath(error.instancePath, value)]));
  // A misspelt key is reported once, as unknown, and not a second time as missing.
  const isMisspelt = ({ path, missingKey }: Problem) =>
    problems.some((other) => other.suggestedKey === missingKey && other.path.slice(0, -1).join() === path.join());
  return problems.filter((problem) => problem.missingKey === undefined || !isMisspelt(problem));
}

/** Checks parsed JSON several times faster than `validate` does, but cannot say what is wrong. */
export function isValid(schema: TSchema, json: unknown): boolean {
  return compileFast(schema as JsonSchema)(json);
}

export function validate<T>(schema: TSchema, value: unknown): { value: T } | { problems: Problem[] } {
  const problems = findProblems(schema as JsonSchema, value, []);
  return problems.length > 0 ? { problems } : { value: value as T };
}
