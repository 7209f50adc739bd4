// What a converted task needs and a spec has no key for: more tabs, and the parts of a request that are never saved.
// The converter copies this file beside the specs. An expected value is a regular expression, unless it is Markdown.

const fits = (source, value) =>
  value !== undefined && new RegExp(source, 'i').test(String(value).trim().replace(/\s+/g, ' '));
const decode = (text) => text.replace(/(%[\da-f]{2})+/gi, (escapes) => Buffer.from(escapes.replaceAll('%', ''), 'hex'));
const isAt = (address, url) => new RegExp(decode(address)).test(decode(url));
const valueAt = (data, name) => data?.[name] ?? name.split('.').reduce((value, key) => value?.[key], data);

function plainMarkdown(text) {
  const lines = text.trim().split(/\r?\n/);
  const plain = lines.map((line) => line.trimEnd().replace(/^(\s*)[*+-]\s+/, '$1- '));
  return plain.join('\n').replace(/\n{3,}/g, '\n\n');
}

function hasQuery(parameters, wanted, ignored) {
  const isAllowed = ([name, value]) => value === '' || name in wanted || ignored.some((each) => fits(each, name));
  const hasValues = ([name, sources]) => {
    const values = parameters.has(name) ? parameters.getAll(name) : [''];
    return values.length === sources.length && sources.every((source) => values.some((value) => fits(source, value)));
  };
  return [...parameters].every(isAllowed) && Object.entries(wanted).every(hasValues);
}

/** A report's filter is a query in base64, as the last part of the path. */
function encodedParameters(url) {
  const { pathname, search } = new URL(url);
  const encoded = decode(pathname).split('/').findLast(Boolean) ?? '';
  const query = Buffer.from(encoded, 'base64').toString();
  return new URLSearchParams(`${/^[ -~]+$/.test(query) ? query : ''}&${search.slice(1)}`);
}

/** Lists the parts of a request and its response that are not as wanted. */
export function mismatches(wanted, { url, headers = {}, body, content, cookies, failed }) {
  const { ignored, referers, encodedQuery } = wanted;
  const { referer = '' } = headers;
  const isReferer = ({ address, query }) =>
    isAt(address, referer) && hasQuery(new URL(referer).searchParams, query, ignored);
  const failing = (part, holds) =>
    Object.entries(wanted[part] ?? {}).flatMap(([name, value]) => (holds(name, value) ? [] : `${part} ${name}`));
  const fieldsLike = (pattern) => Object.keys(body ?? {}).filter((name) => new RegExp(`^(?:${pattern})`).test(name));
  return [
    referers && !referers.some(isReferer) && `the referer, which was "${referer}"`,
    encodedQuery && !hasQuery(encodedParameters(url), encodedQuery, ignored) && `the query in ${url}`,
    wanted.unanswered && !failed && 'the request, which should have had no answer',
    ...failing('headers', (name, source) => fits(source, headers[name])),
    ...failing('content', (name, source) => fits(source, valueAt(content, name))),
    ...failing('cookies', (name, source) => fits(source, cookies?.[name])),
    ...failing('markdown', (name, text) => plainMarkdown(String(valueAt(body, name) ?? '')) === plainMarkdown(text)),
    ...failing('anyField', (pattern, source) => fieldsLike(pattern).some((name) => fits(source, body[name]))),
  ].filter(Boolean);
}

async function readBody(request) {
  const headers = { 'content-type': request.headers()['content-type'] ?? '' };
  const body = new Response(request.postDataBuffer(), { headers });
  return headers['content-type'].includes('json') ? body.json() : Object.fromEntries(await body.formData());
}

async function readCookies(response) {
  const pairs = (await response.headerValues('set-cookie')).map((line) => line.split(';')[0].split(/=(.*)/s));
  return Object.fromEntries(pairs.map(([name, value = '']) => [name, decode(value)]));
}

/** Fills in each part as it arrives, because the browser drops a response when the page moves on. */
function watch(request) {
  const seen = { url: request.url() };
  const parts = {
    headers: request.allHeaders(),
    body: readBody(request),
    content: request.response().then((response) => response.json()),
    cookies: request.response().then(readCookies),
    failed: request.response().then((response) => response === null),
  };
  // A part that cannot be read stays absent, so a check that needs it fails.
  for (const [name, part] of Object.entries(parts)) part.then((value) => (seen[name] = value)).catch(() => {});
  return seen;
}

export function hooks({ tabs, requests }) {
  const trials = new WeakMap();

  async function prepare({ page }) {
    const context = page.context();
    for (const url of tabs) await (await context.newPage()).goto(url);
    await page.bringToFront();
    const last = new Map();
    trials.set(context, last);
    context.on('request', (request) => {
      for (const wanted of requests)
        if (request.method() === wanted.method && isAt(wanted.address, request.url())) last.set(wanted, watch(request));
    });
  }

  function check({ page }) {
    return requests.map((wanted) => {
      const seen = trials.get(page.context())?.get(wanted);
      const wrong = seen ? mismatches(wanted, seen) : ['no such request was sent'];
      const actual = wrong.length > 0 ? `Not as expected: ${wrong.join('; ')}` : 'As expected';
      return { name: 'last request', passed: wrong.length === 0, expected: JSON.stringify(wanted), actual };
    });
  }

  return { prepare, check };
}
