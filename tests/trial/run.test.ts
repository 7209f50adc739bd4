import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { FileJournal } from '#harness/trial/store/journal';
import { absoluteUrl } from '#harness/cases/task';
import { loadSecrets } from '#harness/stage/secrets';
import { resolveSettings } from '#harness/actors/settings';
import { caseForTrial, casesOf } from '#harness/cases/case';
import { COLLECT, COLUMNS, expect, FINISH, plannerOf, PRICES, test, TRUTH } from '../support/trial.ts';

const steps = [COLLECT, FINISH];
const specOf = (url, more) => ({
  task: { goal: 'List the prices.', url, columns: COLUMNS },
  expect: { rows: TRUTH },
  ...more,
});

test("a module's hooks run in order around the agent, and what they return is saved", async ({ serve, trial }) => {
  const site = await serve({ '*': PRICES });
  const module = `const tell = (baseURL: string, what: string) => fetch(baseURL + '/' + what);
    export const setup = async ({ baseURL, seed }) => (await tell(baseURL, 'setup'), { shelf: Number(seed) + 1 });
    export const rows = async ({ baseURL }) => (await tell(baseURL, 'rows'), ${JSON.stringify(TRUTH)});
    export async function check({ baseURL, record, page, vars }) {
      await tell(baseURL, 'check');
      return { name: 'on the shelf', passed: page.url().endsWith(vars.shelf) && record.rows[0].item === 'Tea' };
    }
    export const teardown = ({ baseURL }) => tell(baseURL, 'teardown');`;
  const spec = specOf('/shelf/{{shelf}}', { module: './hooks.ts', seeds: [6], expect: { rows: 'module' } });
  const result = await trial(spec, { steps, files: { 'hooks.ts': module }, baseURL: site.url });
  expect(result).toMatchObject({
    outcome: 'pass',
    module: { vars: { shelf: '7' }, rows: TRUTH, checks: [{ outcome: 'pass' }] },
  });
  expect(site.requests.map(({ url }) => url).filter((url) => !url.includes('favicon'))).toEqual([
    '/setup',
    '/shelf/7',
    '/rows',
    '/check',
    '/teardown',
  ]);
});

test('teardown runs when setup throws, and the trial is a harness error that names the hook', async ({
  serve,
  trial,
}) => {
  const site = await serve({ '*': 'ok' });
  const module = `exports.setup = () => { throw new Error('no database'); }; exports.teardown = ({ baseURL }) => fetch(baseURL + '/teardown');`;
  const result = await trial(specOf('/', { module: './hooks.cjs' }), {
    steps,
    files: { 'hooks.cjs': module },
    baseURL: site.url,
  });
  expect(result).toMatchObject({
    outcome: 'error',
    claimed: null,
    error: expect.stringMatching(/setup\(\) in .*hooks.cjs failed: no database/),
  });
  expect(site.requests.map(({ url }) => url)).toEqual(['/teardown']);
});

test('broken ground truth is found before the agent acts', async ({ serve, trial }) => {
  const site = await serve({ '/': PRICES });
  const result = await trial(specOf(site.url, { expect: { rows: 'gone.csv' } }), { steps });
  expect(result).toMatchObject({ outcome: 'error', error: expect.stringContaining('gone.csv') });
  expect(site.requests).toEqual([]);
});

test('who acts: nobody is an error, a model eval is skipped, and a required source is held', async ({ trial }) => {
  const spec = specOf('about:blank');
  expect(await trial(spec)).toMatchObject({ outcome: 'error', error: expect.stringContaining('Nobody can act') });
  expect(await trial({ ...spec, needs: 'model' }, { steps })).toMatchObject({ outcome: 'skipped' });
  for (const each of [spec, { ...spec, needs: 'model' }])
    expect(await trial(each, { steps, settings: { require: 'live' } })).toMatchObject({
      outcome: 'error',
      error: expect.stringContaining('would be scripted'),
    });
  expect(await trial(spec, { steps, settings: { record: true } })).toMatchObject({
    outcome: 'error',
    error: expect.stringContaining('no model is set'),
  });
});

test('a resumed run keeps finished trials, and runs again those that were interrupted or whose spec changed', async ({
  serve,
  trial,
}) => {
  const { url } = await serve({ '/': PRICES });
  const { planner, turns } = plannerOf(({ step }) => steps[step - 1]);
  const options = { settings: { planner, label: 'mine' }, earlier: 'keep' };
  expect(await trial(specOf(url), { ...options, signal: AbortSignal.abort() })).toMatchObject({ outcome: 'error' });
  const first = await trial(specOf(url), options);
  expect(first).toMatchObject({ outcome: 'pass', agent: 'mine' });
  expect((await trial(specOf(url), options)).startedAt).toBe(first.startedAt);
  expect(turns).toHaveLength(2);
  await trial(specOf(url, { tags: ['new'] }), options);
  expect(turns).toHaveLength(4);
});

test('a resumed run keeps no result from another playbook, module or host, or from a source that is now refused', async ({
  serve,
  trial,
}) => {
  const { url } = await serve({ '/': PRICES });
  const spec = specOf('/', { module: './hooks.mjs' });
  let options = { steps, files: { 'hooks.mjs': 'export function setup() {}' }, baseURL: url, earlier: 'keep' };
  let last = await trial(spec, options);
  expect((await trial(spec, { ...options, baseURL: 'http://127.0.0.1:1' })).startedAt).toBe(last.startedAt);
  for (const change of [
    { steps: [COLLECT, { ...FINISH, summary: 'Other.' }] },
    { files: { 'hooks.mjs': 'export function setup() { return {}; }' } },
    { baseURL: url.replace('127.0.0.1', 'localhost') },
    { settings: { require: 'live' } },
  ]) {
    const next = await trial(spec, (options = { ...options, ...change }));
    expect(next.startedAt, Object.keys(change)[0]).not.toBe(last.startedAt);
    last = next;
  }
  expect(last.outcome).toBe('error');
});

test("a module's function that would never be called is an error", async ({ trial }) => {
  for (const [name, source, words] of [
    ['a.mjs', 'export function checks() {}', 'Did you mean "check"?'],
    ['b.mjs', 'export default function check() {}', 'as "default"'],
    ['c.mjs', 'export function rows() {}', 'expect.rows is not "module"'],
  ]) {
    const spec = specOf('about:blank', { module: name, expect: { status: 'success' } });
    const files = { [name]: `export function setup() {}\n${source}` };
    expect((await trial(spec, { steps, files })).error).toContain(words);
  }
});

test('trials take each seed with each wording, and the agent is told that wording', async ({ serve, trial }) => {
  const variety = { seeds: ['a', 'b'], paraphrases: ['What do things cost?'] };
  const cases = casesOf(variety);
  expect(cases).toHaveLength(4);
  expect([1, 2, 3, 4, 5].map((n) => caseForTrial(cases, n).label)).toEqual([
    'seed a',
    'seed b',
    'seed a, paraphrase 1',
    'seed b, paraphrase 1',
    'seed a',
  ]);
  const { url } = await serve({ '/': PRICES });
  expect((await trial(specOf(url, variety), { steps, trial: 3 })).task.goal).toBe('What do things cost?');
});

test('settings that contradict each other, or are misspelt, are refused', () => {
  expect(() => resolveSettings({ model: 'openai:a', agent: 'b' })).toThrow('only one can act');
  expect(() => resolveSettings({ modle: 'openai:a' })).toThrow('no setting "modle"');
  expect(() => resolveSettings({ budget: -1 })).toThrow('Give US dollars');
});

test('a start address may be a bare host, a path or about:blank, and nothing but http(s)', () => {
  expect(absoluteUrl('example.test/a', 'http://base.test')).toBe('https://example.test/a');
  expect(absoluteUrl('localhost:3000')).toBe('http://localhost:3000/');
  expect(absoluteUrl('index.html', 'http://base.test/app/')).toBe('http://base.test/app/index.html');
  expect(absoluteUrl('about:blank')).toBe('about:blank');
  expect(() => absoluteUrl('/portal')).toThrow('no baseURL');
  expect(() => absoluteUrl('file:///truth.csv')).toThrow('http or https');
});

test('a full disk is a clear error', () => {
  test.skip(!existsSync('/dev/full'), 'needs a device that is always full');
  const dir = test.info().outputPath();
  symlinkSync('/dev/full', join(dir, 'events.jsonl'));
  const failures = [];
  const journal = new FileJournal(dir, loadSecrets({ goal: 'g' }), (error) => failures.push(error.message));
  journal.emit({ type: 'note', text: 'a', by: 'code' });
  journal.close();
  expect(failures).toEqual([expect.stringMatching(/events.jsonl: the disk is full/)]);
});

test('a miss is kept on a retry even when teardown failed after it, but not for another test of the spec', async ({
  serve,
  trial,
}) => {
  const { url } = await serve({ '/': PRICES });
  const spec = specOf(url, { module: './hooks.mjs', expect: { rows: [TRUTH[0]] } });
  const options = {
    steps,
    earlier: 'keep',
    files: { 'hooks.mjs': "export function teardown() { throw new Error('gone'); }" },
  };
  const first = await trial(spec, options);
  expect(first.outcome).toBe('error');
  expect((await trial(spec, options)).startedAt).toBe(first.startedAt);
  expect((await trial(spec, { ...options, test: 'on staging' })).dir).not.toBe(first.dir);
});

test("a secret in a module's error is removed", async ({ trial }) => {
  process.env.HOOK_SECRET = 'correct horse 9';
  const task = { goal: 'Sign in.', url: 'http://localhost', secrets: { password: { env: 'HOOK_SECRET' } } };
  const files = { 'hooks.mjs': 'export function setup() { throw new Error(`login -p ${process.env.HOOK_SECRET}`); }' };
  const { error } = await trial(
    { task, module: './hooks.mjs', expect: { status: 'success' } },
    { steps: [FINISH], files },
  );
  expect(error).toContain('login -p {{password}}');
});

test('a playbook that does nothing proves nothing, though the harness takes its screenshot', async ({
  serve,
  trial,
}) => {
  const { url } = await serve({ '/': PRICES });
  const spec = { task: { goal: 'Who?', url, evidence: ['screenshot'] }, expect: { answer: { equals: 'Nobody' } } };
  expect(await trial(spec, { steps: [FINISH] })).toMatchObject({ outcome: 'skipped' });
});
