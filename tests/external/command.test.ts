import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { runCommandAgent } from '#harness/run/external';
import { loadSecrets } from '#harness/run/secrets';
import { expect, listening, PASSWORD, secret, test } from '../guards/staging.ts';
import { root } from '../support/cli.ts';
import { memoryJournal } from '../support/journal.ts';

function commandOf(source) {
  const file = test.info().outputPath(`agent-${Math.random()}.mjs`);
  writeFileSync(file, `const say = (message) => console.log(JSON.stringify(message));\n${source}`);
  return `node "${file}"`;
}

/** The protocol alone: with no start address, no browser is needed. */
function converse(command, { signal = new AbortController().signal, ...given } = {}) {
  const [task, journal] = [{ goal: 'Test', ...given }, memoryJournal()];
  const claim = runCommandAgent(command, {
    task,
    journal,
    signal,
    secrets: loadSecrets(task),
    stage: { cdpUrl: 'http://cdp.test' },
  });
  const of = (type) => journal.events.filter((event) => event.type === type);
  return { claim, of, log: () => [...journal.files.values()].join('') };
}

/** Source that starts a child which never ends. Its connection closes when it is killed. */
async function lingeringChild(options = {}) {
  const server = createServer();
  const child = `require('net').connect(${await listening(server)}, '127.0.0.1', () => console.log('up')); setInterval(String, 1000)`;
  const started = once(server, 'connection');
  return {
    source: `await new Promise(async (up) => (await import('node:child_process')).spawn(process.execPath, ['-e', ${JSON.stringify(child)}], ${JSON.stringify(options)}).stdout.on('data', up));`,
    started,
    ended: started.then(([socket]) => new Promise((done) => socket.on('error', String).on('close', done).resume())),
  };
}

test('gets the task and its secrets, and its steps, notes and typed rows are recorded', async () => {
  const { claim, of } = converse(
    commandOf(`const input = await (await import('node:stream/consumers')).json(process.stdin);
      say({ type: 'step', why: 'To look.' }); say({ type: 'future' }); console.log();
      say({ type: 'note', text: process.env.GUARDS_TEST_PASSWORD });
      say({ type: 'finish', status: 'partial', reason: null, notes: ['One is odd.'], summary: [input.version, input.task.goal, input.cdpUrl].join(),
        rows: [{ id: '007', total: '1.234,50', paid: true }, { id: 8, total: 1.234, paid: 'perhaps', colour: 'red' }, {}] })`),
    { secrets: secret(), columns: { id: 'text', total: { type: 'number', decimal: ',' }, paid: 'boolean' } },
  );
  expect(await claim).toEqual({ status: 'partial', summary: '1,Test,http://cdp.test', by: 'agent' });
  expect(of('plan')).toMatchObject([{ step: 1, action: { why: 'To look.' } }]);
  expect(of('note').map(({ by, text }) => [by, text].join(': '))).toEqual([
    'agent: {{password}}',
    'code: Left out columns that the task does not have: colour.',
    'agent: One is odd.',
  ]);
  expect(of('rows')[0].rows).toMatchObject([
    { id: { value: '007', how: 'stated' }, total: { value: '1234.5' }, paid: { value: 'true' } },
    { id: { value: '8' }, total: { value: '1.234' }, paid: { invalid: expect.stringContaining('perhaps') } },
    { id: { value: null } },
  ]);
});

for (const [fault, source, summary] of [
  ['exits without an answer', 'process.exit(0)', 'exited with code 0 before its "finish" line'],
  ['prints rubbish', 'console.log("Hello!")', 'not JSON with a "type". Logs belong on stderr. The line: Hello!'],
  [
    'floods stdout with lines',
    'setInterval(() => console.log(\'{"type":"x"}\\n\'.repeat(999)))',
    'more than 10000 lines',
  ],
  ['floods stdout with one line', 'setInterval(() => process.stdout.write("x".repeat(1e6)))', 'more than 32 MB'],
  [
    'gives an unknown status',
    'say({ type: "finish", status: "done" }); process.exit()',
    'answer is not valid. status:',
  ],
  [
    'crashes after claiming success',
    'say({ type: "finish", status: "success" }); process.exit(3)',
    'claimed success, then exited with code 3',
  ],
])
  test(`an agent that ${fault} has crashed, and its children are ended`, async () => {
    const child = await lingeringChild();
    const { claim } = converse(commandOf(child.source + source));
    expect(await claim).toEqual({
      status: 'failed',
      reason: 'crashed',
      by: 'code',
      summary: expect.stringContaining(summary),
    });
    await child.ended;
  });

test("the end of a crashed agent's stderr is kept, redacted", async () => {
  const source =
    'process.stderr.write("noise\\n".repeat(1e6), () => { throw new Error(process.env.GUARDS_TEST_PASSWORD); })';
  const { claim, log } = converse(commandOf(source), { secrets: secret() });
  expect((await claim).summary).toContain('exited with code 1');
  expect(log()).toContain('Error: {{password}}');
  expect(log()).not.toContain(PASSWORD);
  expect(log().length).toBeLessThan(2_100_000);
});

test('a hanging agent is ended with a child that left its process group', async () => {
  const [child, ending] = [await lingeringChild({ detached: true }), new AbortController()];
  const source = `process.on('SIGTERM', String); console.error('Thinking'); ${child.source}`;
  const { claim, log } = converse(commandOf(source), { signal: ending.signal });
  await child.started;
  ending.abort(new Error('Time is up'));
  await expect(claim).rejects.toThrow('Time is up');
  await child.ended;
  expect(log()).toBe('Thinking\n');
});

test('an agent that stays after its answer keeps the answer', async () => {
  const child = await lingeringChild();
  expect((await converse(commandOf(`${child.source} say({ type: 'finish', status: 'success' })`)).claim).status).toBe(
    'success',
  );
  await child.ended;
});

test('a command that cannot be started is an error of the harness', async () => {
  await expect(converse('no-such-agent --fast').claim).rejects.toMatchObject({
    name: 'HarnessError',
    message: expect.stringContaining('Cannot start the agent "no-such-agent --fast"'),
  });
});

test('killing the harness leaves no agent, browser or profile behind', async () => {
  const child = await lingeringChild();
  // Short, because Chromium puts a socket in it.
  const tmp = mkdtempSync(join(tmpdir(), 'kill-'));
  const harness = `import { runCommandAgent } from '#harness/run/external';
    import { loadSecrets } from '#harness/run/secrets';
    import { openStage } from '#harness/run/stage';
    const run = { task: {}, secrets: loadSecrets({}), journal: {}, signal: new AbortController().signal };
    const stage = await openStage({ kind: 'own' }, run);
    console.log(stage.cdpUrl);
    await runCommandAgent(${JSON.stringify(commandOf(child.source))}, { ...run, stage });`;
  const ours = spawn(process.execPath, ['--input-type=module', '-e', harness], {
    cwd: root,
    env: { ...process.env, TMPDIR: tmp },
  });
  const cdpUrl = String(await once(ours.stdout, 'data')).trim();
  const browserAnswers = () =>
    fetch(`${cdpUrl}/json/version`).then(
      ({ ok }) => ok,
      () => false,
    );
  const profiles = () => readdirSync(tmp).filter((name) => name.startsWith('proofrun-'));
  await child.started;
  expect([await browserAnswers(), profiles().length]).toEqual([true, 1]);
  ours.kill('SIGKILL');
  await child.ended;
  await expect.poll(browserAnswers).toBe(false);
  await expect.poll(profiles).toEqual([]);
  rmSync(tmp, { recursive: true, force: true });
});

test('its browser is guarded and watched as a whole, contexts of its own included', async ({ serve, stage }, info) => {
  const other = await serve({ '*': 'Other' });
  const site = await serve({
    '/': `<a href="/report">Report</a><button onclick="document.title = confirm('Sure?')">Ask</button>`,
    '/brief': `<a href="/story?id=1">Story</a><iframe src="/frame"></iframe><script>fetch('/late').then((r) => r.text()).then((t) => document.body.append(t))</script>`,
    '/frame': 'In the frame',
    '/late': 'Came late',
    '/report': (_, response) => (response.setHeader('content-disposition', 'attachment; filename=report.csv'), 'a,b'),
  });
  const [truth, storageState] = [info.outputPath('truth.txt'), info.outputPath('state.json')];
  writeFileSync(truth, 'The answers');
  writeFileSync(storageState, JSON.stringify({ cookies: [{ name: 'session', value: 'abc', url: site.url }] }));
  const task = {
    url: `${site.url}/`,
    allow: [],
    readOnly: true,
    storageState,
    userAgent: 'Auditor/1',
    evidence: ['screenshot'],
  };
  const { run, flush, of, saved } = await stage(task, { host: { kind: 'own' }, watchPages: true });
  const claim = await runCommandAgent(
    commandOf(`import { chromium } from '${import.meta.resolve('playwright')}';
      const { task, cdpUrl } = await (await import('node:stream/consumers')).json(process.stdin);
      const browser = await chromium.connectOverCDP(cdpUrl);
      const [first] = browser.contexts()[0].pages();
      await first.on('dialog', (dialog) => dialog.accept()).getByRole('button').click();
      await Promise.all([first.waitForEvent('download').then((file) => file.path()), first.getByRole('link').click()]);
      const page = await (await browser.newContext()).newPage();
      await first.exposeFunction('ask', () => new Promise((answer) => setTimeout(answer, 100, 'answered')));
      const notes = [await first.title(), await first.evaluate('ask()')];
      for (const url of ['${other.url}/', '${pathToFileURL(truth).href}']) notes.push(await page.goto(url).then(() => 'opened', () => 'refused'));
      await page.goto(task.url + 'brief');
      await page.evaluate(() => fetch('/delete', { method: 'POST' }).catch(String));
      await page.getByText('Came late').waitFor();
      await page.context().close();
      say({ type: 'finish', status: 'success', notes });
      await browser.close();`),
    run,
  );
  await flush();
  expect(claim).toMatchObject({ status: 'success' });
  expect(of('note').map(({ text }) => text)).toEqual(['true', 'answered', 'refused', 'refused']);
  expect(of('guard').map(({ guard }) => guard)).toEqual(['allow', 'scheme', 'readOnly']);
  expect([other.requests, site.requests.filter(({ method }) => method === 'POST')]).toEqual([[], []]);
  expect(site.requests[0].headers.cookie).toBe('session=abc');
  expect(new Set(site.requests.map(({ headers }) => headers['user-agent']))).toEqual(new Set(['Auditor/1']));
  expect(of('visit').map(({ url }) => new URL(url).pathname)).toEqual(['/', '/brief', '/frame']);
  const text = saved('page-text')
    .map((each) => each.text)
    .join('\n');
  for (const shown of [`[Story](${site.url}/story?id=1)`, 'In the frame', 'Came late']) expect(text).toContain(shown);
  expect(saved('download')).toMatchObject([{ mediaType: 'text/csv', text: 'a,b' }]);
  expect(saved('screenshot')).toHaveLength(1);
});
