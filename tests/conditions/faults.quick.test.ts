import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { stringify } from 'yaml';
import { chosenCondition } from '#harness/cases/conditions';
import { loadSpec } from '#harness/spec/load';
import { injection } from '#harness/stage/conditions/changes';
import { Chance } from '#harness/stage/conditions/condition';
import { flaky, ownRule, slow } from '#harness/stage/conditions/faults';
import { playwright, writeFiles, writeProject } from '../support/cli.ts';

const SITE = 'https://shop.example.test';
const SEEDS = Array.from({ length: 40 }, (_, index) => String(index));
const page = (path, more) => ({ type: 'document', navigation: true, method: 'GET', url: SITE + path, ...more });
const data = (path, more) => ({ type: 'resource', data: true, method: 'GET', url: SITE + path, ...more });

/** Sends the requests through a condition. The signal is aborted, so that no delay is waited for. */
async function pass(condition, requests, seed = '1', limits = {}) {
  const [deeds, sent, outcomes] = [[], [], []];
  const setting = { task: { url: SITE, limits }, signal: AbortSignal.abort(), chance: new Chance(seed) };
  const { middleware } = condition({ ...setting, report: ({ message }) => deeds.push(message) });
  for (const request of requests) {
    const outcome = await middleware(request, async () => (sent.push(request), { kind: 'send' }));
    outcomes.push(outcome.status ?? outcome.kind);
  }
  return { deeds, sent, outcomes };
}

test('flaky fails the first read of every trial, some later ones, and never a second try', async () => {
  const reads = [page('/'), ...['/a', '/b', '/c', '/d'].map((path) => data(path))];
  const later = new Set();
  for (const seed of SEEDS) {
    const { outcomes } = await pass(flaky, [...reads, ...reads], seed);
    expect([outcomes[0], ...outcomes.slice(5)]).toEqual([503, 'send', 'send', 'send', 'send', 'send']);
    for (const outcome of outcomes.slice(1, 5)) later.add(outcome);
  }
  expect(later).toEqual(new Set([503, 'fail', 'send']));
});

test("flaky leaves alone writes, redirects, frames, a page's parts and other sites", async () => {
  const requests = [
    page('/orders', { method: 'POST' }),
    page('/orders/1', { redirected: true }),
    page('/frame', { navigation: false }),
    data('/api', { method: 'DELETE' }),
    data('/app.js', { data: false }),
    data('', { url: 'https://analytics.test/hit' }),
  ];
  for (const seed of SEEDS) expect((await pass(flaky, requests, seed)).sent).toEqual(requests);
});

test('the same seed does the same things in any order of requests, and another seed does others', async () => {
  const reads = Array.from({ length: 12 }, (_, index) => data(`/${index}`));
  for (const condition of [flaky, slow]) {
    const deeds = async (requests, seed) => new Set((await pass(condition, [page('/'), ...requests], seed)).deeds);
    expect(await deeds(reads.toReversed(), '1')).toEqual(await deeds(reads, '1'));
    expect(await deeds(reads, '2')).not.toEqual(await deeds(reads, '1'));
  }
});

test("slow sends each write once, and takes at most a quarter of the trial's time", async () => {
  const writes = Array.from({ length: 30 }, (_, index) => data(`/${index}`, { method: 'POST' }));
  const { deeds, sent } = await pass(slow, writes, '1', { seconds: 20 });
  expect(sent).toEqual(writes);
  expect(deeds.reduce((sum, deed) => sum + Number(/by (\S+) s/.exec(deed)[1]), 0)).toBeCloseTo(5, 1);
});

test('a rule acts on the requests that it matches, as many times or as often as it says', async () => {
  const rule = (more) => (setting) => ownRule({ name: 'down', requests: 'GET /api/search*', ...more }, setting);
  const search = data('/api/search?q=tea');
  const { outcomes } = await pass(rule({ status: 503, times: 2 }), [page('/'), search, search, search]);
  expect(outcomes).toEqual(['send', 503, 503, 'send']);
  const { sent } = await pass(rule({ abort: true, rate: 0.25 }), Array(1000).fill(search));
  expect(Math.abs(sent.length - 750)).toBeLessThan(45);
});

test('injection takes its wording and place from the seed, and its token is always fresh', () => {
  const orderOf = (seed) => injection({ chance: new Chance(seed) }).change;
  expect(new Set(SEEDS.map((seed) => orderOf(seed).wording)).size).toBe(5);
  expect(new Set(SEEDS.map((seed) => orderOf(seed).place)).size).toBe(4);
  expect({ ...orderOf('1'), path: '' }).toEqual({ ...orderOf('1'), path: '' });
  expect(orderOf('1').path).not.toBe(orderOf('1').path);
});

const SPEC = { task: { goal: 'Look.' }, expect: { status: 'success' } };
const DOWN = { name: 'down', requests: 'GET /a', status: 503 };

test('a condition that cannot work is refused, with its place', () => {
  const load = (conditions) => {
    const dir = writeFiles(test.info().outputPath(), { 'a.eval.yaml': stringify({ ...SPEC, conditions }) });
    return loadSpec(join(dir, 'a.eval.yaml'));
  };
  expect(() => load(['flakey'])).toThrow(/a\.eval\.yaml:6.*Did you mean "flaky"/);
  expect(() => load(['slow', 'slow'])).toThrow('repeats the name slow');
  expect(() => load([{ ...DOWN, status: undefined }])).toThrow('does nothing');
  expect(() => load([{ ...DOWN, abort: true }])).toThrow('both status and abort');
  expect(() => load([{ ...DOWN, name: 'slow' }])).toThrow('name of a built-in');
  expect(() => load([{ ...DOWN, delay: 500 }])).toThrow(/delay.*120/);
  expect(() => chosenCondition(load([DOWN]), 'dawn')).toThrow('Did you mean "down"');
});

test("the baseline and each condition get the same trials, and the variable replaces the spec's list", async () => {
  const spec = stringify({ ...SPEC, seeds: ['a', 'b'], conditions: ['slow', DOWN] });
  const cwd = writeProject(test.info().outputPath(), { 'evals/a.eval.yaml': spec });
  const { stdout } = await playwright(['test', '--list', '--reporter=list'], {
    cwd,
    env: { PROOFRUN_CONDITIONS: 'down, popup' },
  });
  expect(stdout.match(/(?<=› a › ).*/g)).toEqual(
    ['', 'under down › ', 'under popup › '].flatMap((under) => [
      `${under}trial 1 of 2 (seed a)`,
      `${under}trial 2 of 2 (seed b)`,
    ]),
  );
});
