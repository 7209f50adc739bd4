import { runExternalAgent } from '#harness/actors/external';
import { expect, PASSWORD, redirect, secret, test } from '../stage/staging.ts';

const watched = { capabilities: { ownLoop: true } };

test('gets its page and secrets, and all that it was shown is kept, however briefly', async ({ serve, stage }) => {
  const site = await serve({
    '/': `<p>Start</p><div id=host></div><input value="In a field"><p hidden>Unseen</p><a href=/file>File</a>
      <script>host.attachShadow({ mode: 'open' }).innerHTML = '<b>In a shadow</b>'</script>`,
    '/file': (_, response) => (response.setHeader('content-disposition', 'attachment; filename=a.txt'), 'Contents'),
    '*': ({ url }) => `<p>Page ${url}</p>`,
  });
  const { run, flush, saved } = await stage({ url: site.url, secrets: secret(), evidence: ['screenshot'] }, watched);
  const claim = await runExternalAgent(async ({ page, secrets }) => {
    await Promise.all([page.waitForEvent('download'), page.getByRole('link').click()]);
    for (const path of ['a', 'b', 'c']) await page.goto(`${site.url}/${path}`);
    for (let count = 0; count < 30; count++)
      await page.evaluate((text) => void (document.body.textContent = text), `Value ${count}.`);
    return { status: 'success', summary: String(secrets.password === PASSWORD) };
  }, run);
  await flush();
  expect(claim).toEqual({ status: 'success', summary: 'true', by: 'agent' });
  const text = saved('page-text')
    .map((each) => each.text)
    .join('\n');
  for (const shown of ['Start', 'In a shadow', 'In a field', 'Page /a', 'Page /b', 'Page /c', 'Value 0.', 'Value 29.'])
    expect(text).toContain(shown);
  expect(text).not.toContain('Unseen');
  expect(saved('page-text').filter(({ url }) => url.endsWith('/c')).length).toBeLessThanOrEqual(21);
  expect(saved('download')).toMatchObject([{ text: 'Contents' }]);
  expect(saved('screenshot')).toMatchObject([{ url: `${site.url}/c`, httpStatus: 200, mediaType: 'image/png' }]);
  expect(saved('step').length).toBeGreaterThan(0);
});

test("file:, view-source: and the browser's own pages are refused and recorded", async ({ serve, stage }) => {
  const site = await serve({ '/': 'Home' });
  const { page, of } = await stage({ url: site.url }, { ...watched, stepPictures: false });
  for (const url of [
    import.meta.url,
    `view-source:${import.meta.url}`,
    `view-source:${site.url}/`,
    'chrome://version/',
  ]) {
    const before = of('guard').length;
    const tab = await page.context().newPage();
    await tab.goto(site.url);
    await tab.goto(url, { waitUntil: 'commit' }).catch(String);
    expect(await tab.evaluate(() => document.body?.innerText ?? '').catch(() => '')).toMatch(/^(Home)?$/);
    await expect
      .poll(() => of('guard').slice(before))
      .toContainEqual(expect.objectContaining({ guard: 'scheme', url }));
    await expect.poll(() => tab.url()).toMatch(/^(http:|about:blank)/);
  }
});

test('an agent that throws or returns nothing has crashed, and one that hangs is left behind', async ({ stage }) => {
  const { run, saved, ending } = await stage({ secrets: secret() }, watched);
  const thrower = ({ secrets }) => Promise.reject(new Error(`Bad ${secrets.password}`));
  expect(await runExternalAgent(thrower, run)).toMatchObject({
    reason: 'crashed',
    summary: 'The agent threw: Bad {{password}}',
  });
  expect(saved('log')[0].text).toContain('function.test.ts');
  expect(await runExternalAgent(async () => undefined, run)).toMatchObject({ status: 'failed', reason: 'crashed' });
  const hanger = () => new Promise(() => ending.abort(new Error('Time is up')));
  await expect(runExternalAgent(hanger, run)).rejects.toThrow('Time is up');
});

test('a start page that is dead, or leads outside allow, gives its reason to the agent’s own ending', async ({
  serve,
  stage,
}) => {
  const dead = await serve({});
  const site = await serve({ '/': redirect(dead.url) });
  dead.close();
  const from = async (task, status) => runExternalAgent(async () => ({ status }), (await stage(task, watched)).run);
  expect(await from({ url: dead.url }, 'failed')).toMatchObject({ reason: 'unreachable', by: 'agent' });
  // The claim is the agent's own, so that the verifier can refute it.
  expect(await from({ url: dead.url }, 'success')).toMatchObject({ status: 'success', by: 'agent' });
  expect(await from({ url: site.url, allow: [] }, 'blocked')).toMatchObject({ reason: 'guard' });
});
