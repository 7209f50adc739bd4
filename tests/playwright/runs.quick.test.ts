// Run ids and their claims, and the parts of a run's output that need no browser.
import { spawnSync } from 'node:child_process';
import { expect, test } from '@playwright/test';
import { parse } from 'yaml';
import { siteConfig } from '#harness/cli/site/config';
import { junitXml } from '#harness/report/junit';
import { Progress } from '#harness/report/progress';
import { chooseUpstream } from '#harness/stage/guards/upstream';
import { summarise } from '#harness/stats/summary';
import { claimRun, currentRunId, nextRunId } from '#harness/trial/store/runs';
import { proofrun, writeFiles } from '../support/cli.ts';
import { readText } from '../report/project.ts';

const before = { ...process.env };
test.afterEach(() => {
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, before);
});

test('a second run with the same id is refused until the first has ended or died', () => {
  Object.assign(process.env, { PROOFRUN_RUN: 'nightly', PROOFRUN_REPORTS: test.info().outputPath() });
  claimRun(spawnSync(process.execPath, ['-v']).pid);
  const release = claimRun(process.pid);
  expect(() => claimRun(process.ppid)).toThrow(`"nightly" is in progress in process ${process.pid}`);
  release();
  expect(() => claimRun(process.ppid)).not.toThrow();
});

test('each run that one process starts has its own id', () => {
  delete process.env.PROOFRUN_RUN;
  const [first, second] = [nextRunId(), nextRunId()];
  expect(second).not.toBe(first);
  expect(currentRunId()).toBe(second);
});

test('a run with no trials is not a pass', () => {
  expect(summarise([]).verdict).toBe('inconclusive');
});

test('names in junit.xml are unique', () => {
  const cases = ['one a', 'two a', 'two a', 'two b'].map((text) => text.split(' '));
  const xml = junitXml(cases.map(([suite, name]) => ({ suite, name, outcome: 'pass', ms: 0, message: '' })));
  const names = [...xml.matchAll(/<testcase .*? name="(.*?)"/g)].map(([, name]) => name);
  expect(names).toEqual(['one › a', 'two › a', 'two › a (2)', 'b']);
});

test('a long run says how much time is left, going by the trials that ran', () => {
  const progress = new Progress(13, 0);
  expect(progress.add({ ran: false, failed: false }, 0)).toBeUndefined();
  expect(progress.add({ ran: true, failed: true }, 20_000)).toBeUndefined();
  expect(progress.add({ ran: true, failed: false }, 60_000)).toBe('3 of 13 done, 1 failed, about 5 min left');
});

test('the filter follows the proxy variables, unless the proxy option is set', () => {
  const noProxy = 'corp.test, 10.0.0.0/8,ported.test:8443';
  Object.assign(process.env, { http_proxy: 'plain.test:1', https_proxy: 'http://u:p@tls.test:2', no_proxy: noProxy });
  const upstream = (hostname, isHttp, option) => chooseUpstream(option)({ hostname, port: 443, isHttp });
  expect(upstream('shop.test', true)).toBe('http://plain.test:1/');
  for (const host of ['shop.test', 'notcorp.test', '11.0.0.1', 'ported.test'])
    expect(upstream(host)).toBe('http://u:p@tls.test:2/');
  for (const host of ['corp.test', 'a.corp.test', '10.1.2.3', 'localhost']) expect(upstream(host)).toBeUndefined();
  expect(upstream('corp.test', false, { server: 'own.test:3' })).toBe('http://own.test:3/');
});

test('a command takes the Chromium project that holds the spec, and refuses an unknown one', () => {
  const projects = [
    { name: 'firefox', testDir: 'admin', use: { browserName: 'firefox' } },
    { name: 'shop', testDir: 'shop' },
    { name: 'admin', testDir: 'admin' },
  ];
  const dir = test.info().outputPath();
  const request = {
    dir,
    configFile: `${dir}/playwright.config.ts`,
    specFile: test.info().outputPath('admin/a.eval.yaml'),
  };
  expect(siteConfig({ projects }, request).projects.at(-1).metadata.name).toBe('admin');
  expect(() => siteConfig({ projects }, { ...request, project: 'firefox' })).toThrow('The config has: shop, admin.');
});

test('init --ci writes a workflow that gates on the merged run', async () => {
  const cwd = writeFiles(test.info().outputPath(), { 'package.json': '{}' });
  await proofrun(['init', '--ci'], { cwd });
  const { jobs } = parse(readText(cwd, '.github/workflows/evals.yml'));
  expect(jobs.gate.steps.at(-1).run).toBe('npx proofrun stats "$PROOFRUN_RUN"');
});
