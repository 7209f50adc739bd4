import { execFile } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { promisify } from 'node:util';
import { paceFor } from '#harness/stage/guards/pace';
import { root } from '../support/cli.ts';
import { expect, test as base } from './staging.ts';

// Each test gets its own temporary folder. Otherwise its Retry-After would apply to a later server on the same port.
const test = base.extend({
  ownTmp: [
    // The browser starts first, because it cannot work with so long a TMPDIR.
    // oxlint-disable-next-line no-unused-vars -- naming the fixture is what starts it
    async ({ browser }, use, info) => {
      const before = process.env.TMPDIR;
      mkdirSync((process.env.TMPDIR = info.outputPath('tmp')));
      await use();
      if (before === undefined) delete process.env.TMPDIR;
      else process.env.TMPDIR = before;
    },
    { auto: true },
  ],
});

test('the default pace is one second, and none on loopback', () => {
  const urls = ['https://example.test/', 'http://localhost:3000/', 'http://127.0.0.1/', 'http://[::1]/'];
  expect(urls.map((url) => paceFor(url, undefined))).toEqual([1, 0, 0, 0]);
  expect(paceFor(urls[0], 0)).toBe(0);
});

test('page loads take turns with those of another process', async ({ serve, stage }) => {
  const site = await serve({ '*': 'ok' });
  const { page } = await stage({ url: site.url, pace: 0.5 });
  const other = `import { paceGuard } from '#harness/stage/guards/pace';
    console.log(String(Date.now()));
    await paceGuard({ pace: 0.5 })({ type: 'document', url: '${site.url}', navigation: true }, async () => ({}));`;
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', other], { cwd: root });
  await page.goto(`${site.url}/1`);
  await page.goto(`${site.url}/2`);
  expect(Date.now() - Number(stdout)).toBeGreaterThanOrEqual(995);
});

test('a short Retry-After is waited for by another trial, and a long one is repeated without asking the site', async ({
  serve,
  stage,
}) => {
  const times = {};
  const limited = (seconds) => (_, response) => {
    times.limited = Date.now();
    response.writeHead(429, { 'retry-after': seconds }).end('Slow down');
  };
  const site = await serve({
    '/short': limited('1'),
    '/long': limited('600'),
    '/next': () => ((times.next = Date.now()), 'ok'),
  });
  const [first, second] = [await stage({ url: site.url, pace: 0.01 }), await stage({ url: site.url, pace: 0.01 })];
  await first.page.goto(`${site.url}/short`);
  await second.page.goto(`${site.url}/next`);
  expect(times.next - times.limited).toBeGreaterThanOrEqual(995);

  await first.page.goto(`${site.url}/long`);
  expect((await second.page.goto(`${site.url}/never`)).status()).toBe(429);
  expect(site.requests.map(({ url }) => url)).not.toContain('/never');
  expect(second.of('problem').at(-1).message).toContain('answered 429 with Retry-After');
});
