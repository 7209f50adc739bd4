import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { cleanEnv, root } from '../support/cli.ts';
import { copyProject, expect, jsonLines, read, recordsIn, RUN, test, V1 } from './saved.ts';

const records = Object.entries(recordsIn(V1));
let viewer, exited, address;
const get = (path) => fetch(`${address.origin}/api/${path}?${address.hash.slice(1)}`);

async function streamOf(folder) {
  const text = await (await get(`trials/saved/${folder}/events`)).text();
  return [...text.matchAll(/^data: (.*)$/gm)].map(([, data]) => JSON.parse(data));
}

test.describe.configure({ mode: 'default' });

test.beforeAll(async () => {
  viewer = spawn(process.execPath, [join(root, 'dist/harness/cli/main.js'), 'serve'], {
    cwd: copyProject(test.info().outputPath('project')),
    env: cleanEnv(),
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  exited = once(viewer, 'exit');
  const [line] = await Promise.race([once(createInterface({ input: viewer.stdout }), 'line'), exited]);
  address = new URL(/http:\S+/.exec(line)[0]);
});

test.afterAll(async () => {
  viewer.kill();
  await exited;
});

test('the viewer lists every saved trial', async () => {
  const listed = await (await get('trials')).json();

  expect(listed).toHaveLength(records.length);
  for (const [folder, { source, outcome, startedAt }] of records)
    expect(listed.find(({ key }) => key === `saved/${folder}`)).toMatchObject({ source, outcome, startedAt });
});

test("the viewer streams each saved trial's events", async () => {
  for (const [folder] of records) {
    const file = join(V1, RUN, folder, 'events.jsonl');
    const events = existsSync(file) ? jsonLines(read(file)).filter(({ type }) => type !== 'end') : [{ type: 'start' }];
    expect((await streamOf(folder)).slice(0, -1), folder).toMatchObject(events);
  }
});

test("the viewer ends each stream with the saved record's verdict", async () => {
  for (const [folder, { outcome, status, checks }] of records)
    expect((await streamOf(folder)).at(-1), folder).toMatchObject({ type: 'end', outcome, status, checks });
});

test('the viewer serves every saved artifact', async () => {
  for (const [folder, { artifacts }] of records)
    for (const { path } of artifacts)
      expect(await (await get(`trials/saved/${folder}/${path}`)).text()).toBe(read(V1, RUN, folder, path));
});

test("the viewer's health check keeps its keys", async () => {
  expect(await (await get('health')).json()).toMatchObject({ activeRuns: 0, maxConcurrent: 2, hasKey: false });
});
