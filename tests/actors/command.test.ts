import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { runExternalAgent } from '#harness/actors/external';
import { expect, test } from '../stage/staging.ts';
import { root } from '../support/cli.ts';
import { commandOf, lingeringChild } from './commands.ts';

test('killing the harness leaves no agent, browser or profile behind', async () => {
  const child = await lingeringChild();
  // The path must be short, because Chromium makes a Unix socket in it.
  const tmp = mkdtempSync(join(tmpdir(), 'kill-'));
  const harness = `import { runExternalAgent } from '#harness/actors/external';
    import { loadSecrets } from '#harness/stage/secrets';
    import { openStage } from '#harness/stage/stage';
    const run = { task: { goal: 'Wait.' }, secrets: loadSecrets({}), journal: {}, signal: new AbortController().signal };
    const stage = await openStage({ kind: 'own' }, { ...run, capabilities: { ownLoop: true } });
    console.log(stage.cdpUrl);
    await runExternalAgent(${JSON.stringify(commandOf(child.source))}, { ...run, stage });`;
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
  const { run, flush, of, saved } = await stage(task, { host: { kind: 'own' }, capabilities: { ownLoop: true } });
  const claim = await runExternalAgent(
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
  for (const shown of [`Story ${site.url}/story?id=1`, 'In the frame', 'Came late']) expect(text).toContain(shown);
  expect(saved('download')).toMatchObject([{ mediaType: 'text/csv', text: 'a,b' }]);
  expect(saved('screenshot')).toHaveLength(1);
});
