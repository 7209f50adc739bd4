// Reads the fields of a recorded request, from its JSON, form or multipart body and its query, and compares them whole.
import Big from 'big.js';
import { isRecord, parseJson } from '../../agent/contract/json.ts';
import type { FieldCheck, Requested } from '../spec/expect.ts';
import { satisfies } from './text.ts';
import { describeValueCheck, meetsValueCheck } from './value.ts';

/** A JSON number is a Big, so that 2.50 equals 2.5 and a long id keeps every digit. */
type Value = string | Big;
/** A field has several values if it is repeated or is a list. */
export type Fields = Map<string, Value[]>;

const JSON_TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const NUMBER_KEY = '\0number';
const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?$/;
const MAX_DEPTH = 64;
/** An object has no value of its own. This stands in for it, so that it counts as present and equals no text. */
const OBJECT = '\0(an object)';

/** `item[sku]` and `item.sku` name the same field, as do `ids[]` and `ids`. */
const fieldPath = (name: string): string =>
  name
    .replaceAll('[]', '')
    .replace(/\[([^[\]]*)\]/g, '.$1')
    .replace(/^\./, '');
/** A form sends each line break as CR LF. */
const withLineFeeds = (text: string): string => text.replaceAll('\r\n', '\n');

function jsonValue(value: unknown): Value {
  if (isRecord(value) && typeof value[NUMBER_KEY] === 'string') return new Big(value[NUMBER_KEY]);
  return typeof value === 'object' && value !== null ? OBJECT : String(value);
}

function addJson(fields: Fields, path: string[], value: unknown): Fields {
  if (value === null || path.length > MAX_DEPTH) return fields;
  fields.set(fieldPath(path.join('.')), Array.isArray(value) ? value.map(jsonValue) : [jsonValue(value)]);
  if (jsonValue(value) === OBJECT)
    for (const [key, item] of Object.entries(value as object)) addJson(fields, [...path, key], item);
  return fields;
}

function append(fields: Fields, path: string, value: Value): void {
  const values = fields.get(path) ?? [];
  values.push(value);
  fields.set(path, values);
}

/** As in JSON, `ids[0]` is also an item of the list `ids`, and `item[sku]` makes `item` present. */
function formFields(entries: Iterable<[string, string | File]>): Fields {
  const fields: Fields = new Map();
  const parents: Fields = new Map();
  for (const [name, entry] of entries) {
    const value = typeof entry === 'string' ? entry : entry.name;
    append(fields, fieldPath(name), value);
    const keys = fieldPath(name).split('.', MAX_DEPTH);
    for (let depth = 1; depth < keys.length; depth++) {
      const isItem = /^\d+$/.test(keys.slice(depth).join('.'));
      append(parents, keys.slice(0, depth).join('.'), isItem ? value : OBJECT);
    }
  }
  return new Map([...parents, ...fields]);
}

/** The body's own form decides how it is read, because pages often send JSON as plain text. */
async function bodyFields(body: string): Promise<Fields | undefined> {
  if (/^\s*[[{]/.test(body)) {
    if (parseJson(body) === undefined) return undefined;
    const keepDigits = (token: string): string => (token[0] === '"' ? token : JSON.stringify({ [NUMBER_KEY]: token }));
    return addJson(new Map(), [], parseJson(body.replace(JSON_TOKEN, keepDigits)));
  }
  const boundary = /^--(\S+)\r\n/.exec(body)?.[1];
  if (boundary === undefined) return formFields(new URLSearchParams(body));
  const headers = { 'content-type': `multipart/form-data; boundary="${boundary}"` };
  return new Response(body, { headers }).formData().then(formFields, () => undefined);
}

/** Gives undefined if the body cannot be read. A field of the body hides one of the same name in the query. */
export async function readFields({ url, body = '' }: { url: string; body?: string }): Promise<Fields | undefined> {
  const inBody = await bodyFields(body);
  return inBody && new Map([...formFields(URL.parse(url)?.searchParams ?? []), ...inBody]);
}

function isSame(value: Value, expected = ''): boolean {
  if (typeof value === 'string') return withLineFeeds(value) === withLineFeeds(expected);
  return NUMBER.test(expected) && value.eq(expected);
}

/** Every value of a repeated field must fit, so `qty=2&qty=25` does not pass for 2. */
function fits(values: Value[] | undefined, check: FieldCheck, baseUrl?: string): boolean {
  if (check === null || values === undefined) return check === null && values === undefined;
  if (Array.isArray(check)) return values.length === check.length && values.every((each, i) => isSame(each, check[i]));
  const fitsOne = (value: Value): boolean =>
    typeof check === 'string'
      ? isSame(value, check)
      : value !== OBJECT && meetsValueCheck(String(value), check, baseUrl);
  return values.length > 0 && values.every(fitsOne);
}

export function describeField(name: string, check: FieldCheck): string {
  if (check === null) return `no ${name}`;
  const isExact = typeof check === 'string' || Array.isArray(check);
  return `${name} ${isExact ? JSON.stringify(check) : `that ${describeValueCheck(check)}`}`;
}

/** Says what each field that fails its check held instead. */
export function fieldMismatches(fields: Fields, checks: Record<string, FieldCheck>, baseUrl?: string): string[] {
  return Object.entries(checks).flatMap(([name, check]) => {
    const values = fields.get(fieldPath(name));
    if (fits(values, check, baseUrl)) return [];
    const shown = values?.map((value) => (value === OBJECT ? 'an object' : JSON.stringify(String(value))));
    return shown ? `${name} was ${shown.join(' and ') || 'an empty list'}` : `no ${name}`;
  });
}

/** Says how an address's query differs from `query`. A form sends its blank fields, so empty and absent are the same. */
export function queryMismatches(
  url: string,
  wanted: Pick<Requested, 'query' | 'ignoreQuery'>,
  baseUrl?: string,
): string[] {
  const { query = {}, ignoreQuery = [] } = wanted;
  const sent = [...(URL.parse(url)?.searchParams ?? [])].filter(([, value]) => value !== '');
  const fields = formFields(sent);
  for (const [name, check] of Object.entries(query))
    if (check !== null && !fields.has(fieldPath(name))) fields.set(fieldPath(name), Array.isArray(check) ? [] : ['']);

  const named = new Set(Object.keys(query).map(fieldPath));
  const isNamed = (path: string): boolean => named.has(path) || named.has(path.replace(/\.\d+$/, ''));
  const isIgnored = (name: string): boolean =>
    ignoreQuery.some((each) =>
      typeof each === 'string' ? fieldPath(each) === fieldPath(name) : satisfies(name, each),
    );
  const others = sent.filter(([name]) => !isNamed(fieldPath(name)) && !isIgnored(name));
  return [
    ...fieldMismatches(fields, query, baseUrl),
    ...others.map(([name, value]) => `the query also had ${name} ${JSON.stringify(value)}`),
  ];
}
