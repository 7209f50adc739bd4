import { Tab } from '#agent/browser/tab';
import { expect, test } from '../support/serve.ts';

test("a shared worker's script is not waited for as part of the page", async ({ page, serve }) => {
  const site = await serve({
    '/': '<script>new SharedWorker("/worker.js")</script>',
    '/worker.js': (_, response) => void response.setHeader('content-type', 'text/javascript').end(''),
  });
  const tab = new Tab(page, { changed() {}, dialog() {}, download() {}, popup() {}, lost() {} });
  await tab.cdp;
  await Promise.all([page.waitForRequest('**/worker.js'), page.goto(site.url)]);
  await expect.poll(() => tab.requests.isLoadingParts).toBe(false);
});
