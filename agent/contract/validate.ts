// Checks a value against a schema, and says what is wrong in plain words.
import type { TSchema } from '@sinclair/typebox';
import { Ajv, type ErrorObject, type ValidateFunction } from 'ajv';
import { distance } from 'fastest-levenshtein';

export interface Problem {
  /** To the value that is wrong; for an unknown key, to that key; for a missing one, to its parent. */
  path: (string | number)[];
  message: string;
}

/** The parts of JSON Schema that our schemas use. */
export interface Shape {
  type?: string;
  anyOf?: Shape[];
  enum?: unknown[];
  const?: unknown;
  items?: Shape;
  properties?: Record<string, Shape>;
  additionalProperties?: Shape | boolean;
}

const NOUNS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  integer: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'keys and values',
  null: 'empty',
};
const BOUNDS: Record<string, string> = { '>=': 'at least', '>': 'more than', '<=': 'at most', '<': 'less than' };

const ajv = new Ajv({
  allErrors: true,
  verbose: true,
  strict: false,
  meta: false,
  validateSchema: false,
  ownProperties: true,
  code: { optimize: false },
});
const compiled = new WeakMap<Shape, ValidateFunction>();

/** ` Did you mean "x"?`, or nothing when no name is near. */
export function didYouMean(word: string, names: readonly string[]): string {
  const lower = word.slice(0, 100).toLowerCase();
  const far = (name: string) => {
    const edits = distance(lower, name.toLowerCase());
    // Two letters swapped are one slip.
    return edits === 2 && lower.split('').sort().join('') === name.toLowerCase().split('').sort().join('') ? 1 : edits;
  };
  const best = names.toSorted((a, b) => far(a) - far(b))[0];
  return best !== undefined && far(best) <= Math.max(1, Math.floor(best.length / 3)) ? ` Did you mean "${best}"?` : '';
}

export function branchesOf(shape: Shape): Shape[] {
  return shape.anyOf ? shape.anyOf.flatMap(branchesOf) : [shape];
}

const kindOf = (value: unknown) => (value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value);

function shown(value: unknown): string {
  if (typeof value === 'object' || value === undefined) return NOUNS[kindOf(value)] ?? 'empty';
  return (JSON.stringify(value) ?? typeof value).slice(0, 80);
}

function notListed(value: unknown, values: unknown[]): string {
  const hint = typeof value === 'string' ? didYouMean(value, values.map(String)) : '';
  return `must be ${values.length > 1 ? 'one of ' : ''}${values.join(', ')}, not ${shown(value)}.${hint}`;
}

function wrongKind(value: unknown, shapes: Shape[]): string {
  const wanted = [...new Set(shapes.map(({ type = '' }) => NOUNS[type] ?? type))].join(', or ');
  return value === null ? `is empty, but must be ${wanted}.` : `must be ${wanted}, not ${shown(value)}.`;
}

function unionProblems(union: Shape, value: unknown, path: Problem['path']): Problem[] {
  const branches = branchesOf(union);
  const fitting = branches.filter(({ type }) => (type === 'integer' ? 'number' : type) === kindOf(value));
  if (fitting.length === 0) return [{ path, message: wrongKind(value, branches) }];
  if (fitting.length > 1 && fitting.every((branch) => 'const' in branch))
    return [
      {
        path,
        message: notListed(
          value,
          fitting.map((branch) => branch.const),
        ),
      },
    ];

  const tagIn = (branch: Shape | undefined, key: string) => branch?.properties?.[key]?.const;
  const tag = Object.keys(fitting[0]?.properties ?? {}).find((key) =>
    fitting.every((each) => tagIn(each, key) !== undefined),
  );
  if (tag === undefined || fitting.length === 1)
    return fitting.map((branch) => problemsOf(branch, value, path)).reduce((a, b) => (b.length < a.length ? b : a));
  const given = (value as Record<string, unknown>)[tag];
  const branch = fitting.find((each) => tagIn(each, tag) === given);
  if (branch) return problemsOf(branch, value, path);
  const tags = fitting.map((each) => tagIn(each, tag));
  if (given === undefined) return [{ path, message: `needs "${tag}": one of ${tags.join(', ')}.` }];
  return [{ path: [...path, tag], message: notListed(given, tags) }];
}

function explain({ keyword, params, data, parentSchema, message }: ErrorObject): string {
  const shape = parentSchema as Shape;
  switch (keyword) {
    case 'required':
      return `needs "${params.missingProperty}".`;
    case 'type':
      return wrongKind(data, [shape]);
    case 'enum':
    case 'const':
      return notListed(data, shape.enum ?? [shape.const]);
    case 'minLength':
    case 'minItems':
    case 'minProperties':
      return params.limit === 1 ? 'must not be empty.' : `${message}.`;
    case 'pattern':
      return `must match ${params.pattern}, and ${shown(data)} does not.`;
    default:
      return params.comparison
        ? `must be ${BOUNDS[params.comparison]} ${params.limit}, not ${shown(data)}.`
        : `${message}.`;
  }
}

function pathIn(value: unknown, pointer: string): Problem['path'] {
  let at = value;
  return pointer
    .split('/')
    .slice(1)
    .map((escaped) => {
      const key = escaped.replaceAll('~1', '/').replaceAll('~0', '~');
      const step = Array.isArray(at) ? Number(key) : key;
      at = (at as Record<string, unknown>)[key];
      return step;
    });
}

function problemsOf(shape: Shape, value: unknown, base: Problem['path']): Problem[] {
  const check = compiled.get(shape) ?? ajv.compile(shape);
  compiled.set(shape, check);
  if (check(value)) return [];

  // A union's error follows those of its branches, and stands for them all.
  const errors: ErrorObject[] = [];
  for (const error of check.errors ?? []) {
    while (error.keyword === 'anyOf' && errors.at(-1)?.schemaPath.startsWith(`${error.schemaPath}/`)) errors.pop();
    const repeats = errors.at(-1)?.keyword === 'type' && errors.at(-1)?.instancePath === error.instancePath;
    if (!repeats || (error.keyword !== 'enum' && error.keyword !== 'const')) errors.push(error);
  }
  const problems = errors.slice(0, 50).flatMap((error): Problem[] => {
    const path = [...base, ...pathIn(value, error.instancePath)];
    if (error.keyword === 'anyOf') return unionProblems(error.parentSchema as Shape, error.data, path);
    if (error.keyword !== 'additionalProperties') return [{ path, message: explain(error) }];
    const key = String(error.params.additionalProperty);
    const known = Object.keys((error.parentSchema as Shape).properties ?? {});
    return [
      {
        path: [...path, key],
        message: `is not a known key.${didYouMean(key, known) || ` The keys here are ${known.join(', ')}.`}`,
      },
    ];
  });
  // A misspelt key is one mistake, not also a missing key.
  const suggested = ({ path, message }: Problem) =>
    problems.some(
      (other) =>
        other.path.slice(0, -1).join() === path.join() && other.message.endsWith(`mean ${message.slice(6, -1)}?`),
    );
  return problems.filter((problem) => !(problem.message.startsWith('needs ') && suggested(problem)));
}

/** A message reads on from its path: `task.limits.steps` + `must be at least 1, not 0.` */
export function validate<T>(schema: TSchema, value: unknown): { value: T } | { problems: Problem[] } {
  const problems = problemsOf(schema as Shape, value, []);
  return problems.length > 0 ? { problems } : { value: value as T };
}
