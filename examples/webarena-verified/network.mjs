// Turns a task's NetworkEventEvaluator into assertions, and into checks for hooks.mjs where a spec has no key.
import {
  escapeRegex,
  formatOf,
  isRegex,
  mapValues,
  refuseOtherKeys,
  regexFor,
  TYPES,
  Unsupported,
  whole,
  wordsCheck,
} from './values.mjs';

const KEYS = [
  'evaluator',
  'expected',
  'last_event_only',
  'should_not_exist',
  'decode_base64_query',
  'ignored_query_params',
  'ignored_query_params_patterns',
  'ignored_post_data_params_patterns',
  'query_params_schema',
  'post_data_schema',
];
const EXPECTED_KEYS = [
  'url',
  'http_method',
  'query_params',
  'post_data',
  'headers',
  'response_status',
  'response_content',
  'response_cookies',
];
/** The status that the benchmark expects of a request that no server answers. */
const UNANSWERED = -1;

const isEmpty = (object) => Object.keys(object).length === 0;
const withoutQuery = (url) => url.replace(/\/?(\?.*)?$/s, '');
const entriesWhere = (object, keep) => Object.fromEntries(Object.entries(object).filter(([name]) => keep(name)));

/** Matches any of these addresses, with any query. `tail` may follow the path. */
function addressRegex(urls, tail = '') {
  const pathOf = (url) => (isRegex(url) ? url.slice(1, -1).replaceAll('.*', '[^?]*') : escapeRegex(withoutQuery(url)));
  return `^(?:${urls.map(pathOf).join('|')})${tail}/?(?:\\?.*)?$`;
}

function queryIn(url) {
  const parameters = new URLSearchParams(isRegex(url) ? '' : url.split(/\?(.*)/s)[1]);
  return Object.fromEntries([...parameters.keys()].map((name) => [name, parameters.getAll(name)]));
}

/** Writes a JSONPath such as $.actions[0].content as a field's name. */
function fieldName(key) {
  if (!key.startsWith('$')) return key;
  if (!/^\$(\.[\w-]+|\[\d+\])+$/.test(key)) throw new Unsupported(`A field's name cannot be the JSONPath ${key}.`);
  return key.replace(/^\$\.?/, '').replace(/\[(\d+)\]/g, '.$1');
}

function anyOrderRegex(list) {
  const items = list.split(',').map((item) => escapeRegex(item.trim()));
  const hasEach = items.map((item) => `(?=(?:.*,)? ?${item} ?(?:,|$))`).join('');
  return `^${hasEach}[^,]+(?:,[^,]+){${items.length - 1}}$`;
}

function jsonRegex(json) {
  const tokens = json.match(/"(?:[^"\\]|\\.)*"|[\w.+-]+|\S/g);
  return whole([tokens.map(escapeRegex).join(' ?')]);
}

function fieldCheck(value, schema) {
  const format = formatOf(schema);
  if (value === null || value === '') return value;
  if (Array.isArray(value) && (format === 'array' || value.length === 1)) return value.map(String);
  if ([value].flat().some((each) => typeof each === 'object')) throw new Unsupported('A field cannot equal an object.');
  if (format === 'string') return /^[\d.]+$/.test(value) ? String(value) : wordsCheck(value);
  if (format === 'string_list') return { matches: anyOrderRegex(value) };
  if (format === 'json') return { matches: jsonRegex(value) };
  if (format in TYPES && !isRegex(value)) return { ...TYPES[format], ...wordsCheck(value) };
  throw new Unsupported(`No check on a field reads the format ${format}.`);
}

function parameterRegex(value, schema) {
  if (formatOf(schema) === 'string') return regexFor(value);
  const [, month, day, century, year] = /^0?(\d+)\/0?(\d+)\/(\d\d)(\d\d)$/.exec(value) ?? [];
  if (formatOf(schema) !== 'date' || !year) throw new Unsupported(`"${value}" cannot be compared inside an address.`);
  return whole([`0?${month}/0?${day}/(?:${century})?${year}`, `${century}${year}-0?${month}-0?${day}`]);
}

function convertBody({ expected, post_data_schema: schema, ignored_post_data_params_patterns: ignored = [] }) {
  const body = { fields: {}, markdown: {}, anyField: {} };
  for (const [key, value] of Object.entries(expected.post_data ?? {})) {
    const own = schema?.properties?.[key];
    const pattern = key.replace(/^\$\./, '');
    if (ignored.some((each) => new RegExp(each).test(key))) continue;
    if (isRegex(pattern)) body.anyField[pattern] = regexFor(value);
    else if (formatOf(own) === 'markdown') body.markdown[fieldName(key)] = value;
    else body.fields[fieldName(key)] = fieldCheck(value, own);
  }
  return body;
}

/** The parameters that count, and the means to write them for a spec or for hooks.mjs. */
function queryRules(evaluator) {
  const { ignored_query_params: names = [], ignored_query_params_patterns: patterns = [] } = evaluator;
  const ignored = [...names.map(regexFor), ...patterns];
  const counts = (name) => !ignored.some((each) => new RegExp(each, 'i').test(name));
  const schemaOf = (name) => evaluator.query_params_schema?.properties?.[name]?.items;
  const checkOf = (values, name) => (values.length > 1 ? values : fieldCheck(values[0], schemaOf(name)));
  const regexesOf = (values, name) => values.map((value) => parameterRegex(value, schemaOf(name)));
  return {
    ignored,
    counted: (query) => entriesWhere(query, counts),
    checks: (query) => mapValues(entriesWhere(query, counts), checkOf),
    regexes: (query) => mapValues(entriesWhere(query, counts), regexesOf),
  };
}

function hookChecks({ headers = {}, response_content: content = {}, response_cookies: cookies = {} }, rules) {
  const { referer = [], ...others } = Object.fromEntries(
    Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]),
  );
  const contentCheck = ([key, value]) => {
    if (typeof value === 'object') throw new Unsupported(`The response's ${key} is not a single value.`);
    return [fieldName(key), regexFor(value)];
  };
  return {
    referers: [referer].flat().map((url) => ({ address: addressRegex([url]), query: rules.regexes(queryIn(url)) })),
    headers: mapValues(others, regexFor),
    content: Object.fromEntries(Object.entries(content).map(contentCheck)),
    cookies: mapValues(cookies, regexFor),
  };
}

/** `kind` is the kind of task. Gives the spec's `behaviour`, and `hook` if hooks.mjs must check more. */
export function convertNetwork(evaluator, kind) {
  const { expected, last_event_only: last = true } = evaluator;
  refuseOtherKeys(evaluator, KEYS);
  refuseOtherKeys(expected, EXPECTED_KEYS);
  const { http_method: method = 'GET', response_status: status = 200 } = expected;
  const isLastPage = kind === 'NAVIGATE' && method === 'GET';
  if (/\{\{\w+\}\}/.test(JSON.stringify([expected.url, Object.keys(expected.post_data ?? {})])))
    throw new Unsupported('Its request has a {{placeholder}} that the task gives no value for.');
  if (method === 'GET' && expected.post_data)
    throw new Unsupported('It expects a GET with a body, which no browser sends.');
  if (isLastPage && expected.headers)
    throw new Unsupported('It expects the last page loaded to be a request that a page makes in the background.');

  const urls = [expected.url].flat();
  const rules = queryRules(evaluator);
  const queries = urls.map((url) => rules.counted(expected.query_params ?? queryIn(url)));
  const [query] = queries;
  if (queries.some((each) => JSON.stringify(each) !== JSON.stringify(query)))
    throw new Unsupported('Its alternative addresses have different queries.');
  const isEncoded = evaluator.decode_base64_query && !isEmpty(query);
  const address = addressRegex(urls, isEncoded ? '(?:/[\\w=-]+)?' : '');
  const isPlain = !isEncoded && !urls.some((url) => isRegex(url) || url.includes('*'));
  const url = isPlain ? urls.map(withoutQuery).flatMap((path) => [path, `${path}/`]) : { matches: address };
  if (evaluator.should_not_exist) return { behaviour: [{ requested: { method, url, count: 0 } }] };

  const { fields, ...body } = convertBody(evaluator);
  const requested = { method, url };
  if (last || isLastPage) requested.last = true;
  if (status !== UNANSWERED) requested.status = status;
  if (!isEmpty(fields)) requested.fields = fields;
  if (!isEncoded && !rules.ignored.includes('.*')) requested.query = rules.checks(query);
  if (requested.query && rules.ignored.length > 0)
    requested.ignoreQuery = rules.ignored.map((matches) => ({ matches }));
  const behaviour = [{ requested }, ...(isLastPage ? [{ endsAt: { matches: address } }] : [])];

  const lists = { ...hookChecks(expected, rules), ...body, encodedQuery: isEncoded ? rules.regexes(query) : {} };
  const more = entriesWhere(lists, (name) => !isEmpty(lists[name]));
  if (status === UNANSWERED) more.unanswered = true;
  if (isEmpty(more)) return { behaviour };
  // The spec and the hook each judge part of one request. Only "the last" makes sure that it is the same one.
  if (!requested.last) throw new Unsupported('Any request may meet it, and a spec can see only part of each.');
  return { behaviour, hook: { method, address, ignored: rules.ignored, ...more } };
}
