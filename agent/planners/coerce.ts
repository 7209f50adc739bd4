// Repairs the mistakes in a model's tool call that can mean only one thing, such as a number written as text.
import type { TSchema } from '@sinclair/typebox';
import { textTarget } from '../actions/index.ts';
import { fieldTraits } from '../contract/field.ts';
import { isRecord, parseJson } from '../contract/json.ts';
import { validate } from '../contract/validate.ts';
import type { Call, JsonSchema, Reply } from '../model/provider.ts';

const WRAPPED = /^(?:<tool_call>|```(?:json)?)?([^]*?)(?:<\/tool_call>|```)?$/;

/** Small models may write a call as text. That counts only if it is the whole reply, so a quoted call never runs. */
export function toolCalls({ calls, text }: Reply): Call[] {
  if (calls.length > 0) return calls;
  const written = parseJson(WRAPPED.exec(text.trim())?.[1] ?? '');
  return [written]
    .flat()
    .filter(isRecord)
    .flatMap(({ name, arguments: input, parameters }) =>
      typeof name === 'string' && (input ?? parameters) ? [{ name, input: input ?? parameters }] : [],
    );
}

/** Returns undefined if the arguments are not a JSON object. */
export function parseArguments({ input }: Call): Record<string, unknown> | undefined {
  let value = input ?? {};
  // Some servers encode the arguments as JSON twice.
  for (let depth = 0; depth < 2 && typeof value === 'string'; depth++) value = parseJson(value.trim() || '{}') ?? [];
  return isRecord(value) ? value : undefined;
}

function allowsZero(schema: JsonSchema): boolean {
  return 'value' in validate(schema as TSchema, 0);
}

/** Some models fill in every optional field, and write null, 0, "" or {} for those that they do not mean to give. */
function isUnset(value: unknown, schema: JsonSchema): boolean {
  const { zeroIsUnset, emptyIsValue } = fieldTraits(schema);
  if (value === 0) return zeroIsUnset || !allowsZero(schema);
  if (value === '') return !emptyIsValue;
  if (Array.isArray(value) && value.length === 0) return 'problems' in validate(schema as TSchema, value);
  return value === null || (schema.type === 'object' && isRecord(value) && Object.keys(value).length === 0);
}

/** Reads a number that was written as text, also in the form of an element number such as `[#7]`. */
function toNumber(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\[?#?-?\d+(\.\d+)?\]?$/.test(value)) return value;
  return Number(value.replace(/[[#\]]/g, ''));
}

const ELEMENT_NUMBER = /^\[?#?[1-9]\d*\]?$/;
/** Text that would be taken for an element number is written after this, as in `text=9`. */
const BEFORE_NUMERIC_TEXT = /^text=(?=[[#\d-])/;

/** Gives `value` the types that `schema` asks for, where that loses nothing. */
export function coerce(value: unknown, schema: JsonSchema): unknown {
  // A target that is given as words is the element that shows them.
  if (fieldTraits(schema).target && typeof value === 'string' && value.trim() && !ELEMENT_NUMBER.test(value))
    return textTarget(value.replace(BEFORE_NUMERIC_TEXT, ''));
  if (schema.anyOf) {
    const list = Array.isArray(value) ? schema.anyOf.find(({ type }) => type === 'array') : undefined;
    const branch = list ?? schema.anyOf.find(({ type }) => (type === 'object') === isRecord(value));
    return branch ? coerce(value, branch) : value;
  }
  const parsed = typeof value === 'string' ? parseJson(value) : value;
  const { type, properties = {}, required = [], items = {}, additionalProperties: rest } = schema;
  if (type === 'string') return typeof value === 'number' || typeof value === 'boolean' ? String(value) : value;
  if (type === 'boolean') return typeof parsed === 'boolean' ? parsed : value;
  if (type === 'integer' || type === 'number') return toNumber(value);
  if (type === 'array') {
    if (Array.isArray(parsed)) return parsed.map((item) => coerce(item, items));
    return [coerce(items.type === 'string' ? value : (parsed ?? value), items)];
  }
  if (type !== 'object' || !isRecord(parsed)) return value;
  return Object.fromEntries(
    Object.entries(parsed).flatMap(([key, field]) => {
      const known = Object.hasOwn(properties, key) ? properties[key] : undefined;
      if (known && !required.includes(key) && isUnset(field, known)) return [];
      return [[key, coerce(field, known ?? (typeof rest === 'object' ? rest : {}))]];
    }),
  );
}
