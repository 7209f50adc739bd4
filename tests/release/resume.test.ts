// The saved run is resumed once, with the cause of its harness error mended.
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { playwright } from '../support/cli.ts';
import { startServer } from '../support/serve.ts';
import {
  copyProject,
  expect,
  jsonLines,
  keysOf,
  lost,
  output,
  read,
  readJson,
  recordsIn,
  RUN,
  site,
  test,
  V1,
} from './saved.ts';

const saved = recordsIn(V1);
const folderOf = (id) => Object.keys(saved).find((folder) => saved[folder].id === id);
// A test that calls agent.run() is the user's own code, so it always runs, and into a new folder.
const OWN_TEST = 'lists the plans';
const isKept = (id) => !['error', 'skipped', OWN_TEST].includes(id);
let dir, result, requests;

test.describe.configure({ mode: 'default' });

test.beforeAll(async () => {
  const server = await startServer(site);
  dir = copyProject(test.info().outputPath('project'));
  const env = { PROOFRUN_RUN: 'saved', SITE_URL: server.url, PLANS_PASSWORD: 'an example secret' };
  result = await playwright(['test'], { cwd: dir, env });
  requests = server.requests.filter(({ url }) => url.startsWith('/plans'));
  server.close();
});

test("a resumed run finds every eval's trial under its saved id and folder", () => {
  const idsOf = (records) =>
    Object.entries(records).flatMap(([folder, { id, trialId }]) => (id === OWN_TEST ? [] : { folder, trialId }));

  expect(idsOf(recordsIn(dir)), result.output).toEqual(idsOf(saved));
});

test('a resumed run keeps its graded trials, and does not run them again', () => {
  const kept = Object.entries(saved).filter(([, { id }]) => isKept(id));

  expect(recordsIn(dir)).toMatchObject(Object.fromEntries(kept));
  expect(requests).toHaveLength(2);
});

test('a resumed run tries its harness error again', () => {
  expect(recordsIn(dir)[folderOf('error')]).toMatchObject({ outcome: 'pass' });
});

test('a resumed run gives an agent.run() trial the result that it had', () => {
  const { outcome, checks, table } = saved[folderOf(OWN_TEST)];
  const fresh = Object.values(recordsIn(dir)).filter(({ trialId }) => !(trialId in saved));

  expect(fresh).toMatchObject([{ id: OWN_TEST, outcome, checks, table }]);
});

test('a resumed run still fails for its saved miss', () => {
  expect(result.code, result.output).toBe(1);
  expect(readJson(dir, 'reports/summary.json')).toMatchObject({ verdict: 'fail', missing: 0, problems: [] });
});

test('summary.json says the same of the trials that were kept', () => {
  const [before, now] = [output('summary'), readJson(dir, 'reports/summary.json')];
  const kept = ({ evals }) => evals.filter(({ id }) => isKept(id) || id === 'skipped');

  expect(kept(now)).toMatchObject(kept(before));
  expect(lost(keysOf(before), keysOf(now))).toEqual([]);
});

test('junit.xml has the same cases, with the same outcomes but for the mended error', () => {
  const casesOf = (xml) =>
    Object.fromEntries(
      xml
        .split('<testcase ')
        .slice(1)
        .map((each) => [
          `${/classname="(.*?)"/.exec(each)[1]} ${/\bname="(.*?)"/.exec(each)[1]}`,
          /<(failure|error|skipped)\b/.exec(each)?.[1] ?? 'pass',
        ]),
    );
  const before = casesOf(read(V1, 'outputs/junit.xml'));

  expect(casesOf(read(dir, 'reports/junit.xml'))).toEqual({ ...before, 'replay error [scripted]': 'pass' });
});

test('the manifest keeps its keys and its plan', () => {
  const [before, now] = [V1, dir].map((each) => readJson(each, RUN, 'manifest.json'));

  expect(lost(keysOf(before), keysOf(now))).toEqual([]);
  expect(now.plan).toMatchObject(before.plan);
});

for (const name of ['trials.csv', 'cells.csv'])
  test(`${name} keeps its headers, and the lines of the trials that were kept`, () => {
    const [before, now] = [V1, dir].map((each) => parse(read(each, RUN, name), { columns: true }));
    const kept = (lines) => lines.filter((line) => isKept(line.eval));

    expect(lost(Object.keys(before[0]), Object.keys(now[0]))).toEqual([]);
    expect(kept(now)).toMatchObject(kept(before));
  });

test('the Allure report is written', () => {
  expect(read(join(dir, 'reports/allure/index.html'))).toContain('</html>');
});

test('the saved history grows by one run, in which every test is known again', () => {
  const [before] = jsonLines(read(V1, 'reports/history.jsonl'));
  const history = jsonLines(read(dir, 'reports/history.jsonl'));

  expect(history).toMatchObject([before, {}]);
  // The first release counted an eval's variance entry as a test. It is a page of its own now.
  const trials = Object.keys(before.testResults).filter((id) => !before.testResults[id].name.endsWith('variance'));
  expect(lost(trials, Object.keys(history[1].testResults))).toEqual([]);
});
