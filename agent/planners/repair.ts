// Mends the slips in a model's tool call that have one plain meaning. Anything else goes back to it as an error.
import { isRecord, parseJson } from '../contract/json.ts';
import type { Call, JsonSchema, Reply } from './provider.ts';

const WRAPPED = /^(?:<tool_call>|```(?:json)?)?([^]*?)(?:<\/tool_call>|```)?$/;

/** A small model, or a server with no parser for it, gives the call as text. Only a whole reply counts, never a quotation. */
export function callsOf({ calls, text }: Reply): Call[] {
  if (calls.length > 0) return calls;
  const written = parseJson(WRAPPED.exec(text.trim())?.[1] ?? '');
  return [written]
    .flat()
    .filter(isRecord)
    .flatMap(({ name, arguments: input, parameters }) =>
      typeof name === 'string' && (input ?? parameters) ? [{ name, input: input ?? parameters }] : [],
    );
}

/** Undefined when the arguments are not a JSON object. */
export function argumentsOf({ input }: Call): Record<string, unknown> | undefined {
  let value = input ?? {};
  // Some servers encode them twice.
  for (let depth = 0; depth < 2 && typeof value === 'string'; depth++) value = parseJson(value.trim() || '{}') ?? [];
  return isRecord(value) ? value : undefined;
}

/** How models that fill in every field say "none". */
function isUnset(key: string, value: unknown, schema: JsonSchema): boolean {
  if (value === 0) return key !== 'seconds' && key !== 'rowCount';
  if (value === '') return key !== 'text' && key !== 'column' && key !== 'row';
  return value === null || (schema.type === 'object' && isRecord(value) && Object.keys(value).length === 0);
}

/** Gives `value` the types that `schema` asks for, where that loses nothing. */
export function coerce(value: unknown, schema: JsonSchema): unknown {
  if (schema.anyOf) {
    const branch = schema.anyOf.find(({ type }) => (type === 'object') === isRecord(value));
    return branch ? coerce(value, branch) : value;
  }
  const parsed = typeof value === 'string' ? parseJson(value) : value;
  const { type, properties = {}, required = [], items = {}, additionalProperties: rest } = schema;
  if (type === 'string') return typeof value === 'number' || typeof value === 'boolean' ? String(value) : value;
  if (type === 'boolean') return typeof parsed === 'boolean' ? parsed : value;
  if (type === 'integer' || type === 'number')
    return typeof value === 'string' && /^\[?#?-?\d+(\.\d+)?\]?$/.test(value)
      ? Number(value.replace(/[[#\]]/g, ''))
      : value;
  if (type === 'array') {
    const list = Array.isArray(parsed) ? parsed : [items.type === 'string' ? value : (parsed ?? value)];
    return list.map((item) => coerce(item, items));
  }
  if (type !== 'object' || !isRecord(parsed)) return value;
  return Object.fromEntries(
    Object.entries(parsed).flatMap(([key, field]) => {
      const known = Object.hasOwn(properties, key) ? properties[key] : undefined;
      if (known && !required.includes(key) && isUnset(key, field, known)) return [];
      return [[key, coerce(field, known ?? (typeof rest === 'object' ? rest : {}))]];
    }),
  );
}
