// A PDF in the browser's own viewer, which the headless shell lacks.
import { findBrowser, launchOptions } from '#harness/stage/process/chromium';
import { expect, PASSWORD, test } from '../browser/open.ts';
import { linesOf, makePdf } from './make.ts';

test.use({ launchOptions: launchOptions({ executablePath: findBrowser(false) }) });

async function showing(text) {
  const body = await makePdf(linesOf([['*Password', text]]));
  return (_, response) => void response.writeHead(200, { 'content-type': 'application/pdf' }).end(body);
}

test('a model gets no picture of a displayed PDF that holds a secret', async ({ open }) => {
  const routes = { '/a.pdf': await showing('None'), '/b.pdf': await showing(PASSWORD) };
  const { act, text } = await open(routes, { start: false, task: { secrets: { password: { env: 'UNUSED' } } } });
  await act('navigate', { url: '/a.pdf' });
  test.skip((await text()).includes('(downloaded PDF)'), 'This browser downloads PDFs, so it never displays one.');
  expect(await act('look')).toMatchObject({ message: expect.stringContaining('The picture shows') });

  await act('navigate', { url: '/b.pdf' });
  expect(await act('look')).toMatchObject({ failure: 'target', message: expect.stringContaining('holds a secret') });
});
