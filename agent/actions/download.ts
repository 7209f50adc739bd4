// The download action: saves the file behind a control or an address, or the file that the tab shows.
import { posix } from 'node:path';
import { ActionError } from '../browser/deadline.ts';
import { MAX_DOWNLOAD_BYTES, TOO_LARGE } from '../browser/downloads.ts';
import { fetchShownFile } from '../browser/pdf/file.ts';
import type { Session } from '../browser/session.ts';
import { settle } from '../browser/settle.ts';
import { textField } from '../contract/field.ts';
import { optional } from '../contract/schema.ts';
import { targetField } from '../contract/target.ts';
import { defineAction } from './define.ts';
import { clickOn } from './mouse.ts';
import { DOWNLOAD_START_MS, openAddress, URL_HINT } from './navigate.ts';
import { retryFailedLoad } from './retry.ts';
import { withoutFragment } from '../values/url.ts';

/** Saves a file that the browser displays and does not download, such as a PDF, a picture or plain text. */
async function saveShownFile({ page, downloads, tab: { response } }: Session): Promise<void> {
  const url = page.url();
  const name = posix.basename(new URL(url).pathname) || 'download';
  if (response && !response.ok()) return downloads.refuse(name, `the site answered HTTP ${response.status()}`);
  const isHtml = (await page.evaluate('document.contentType')) === 'text/html';
  if (isHtml && !response?.headers()['content-type']?.includes('pdf'))
    return downloads.refuse(name, 'the address led to a web page, which is now open, and not to a file');
  const body = await fetchShownFile(page.mainFrame(), MAX_DOWNLOAD_BYTES);
  if (body) downloads.keep(name, body, url);
  else downloads.refuse(name, TOO_LARGE);
}

export const download = defineAction({
  name: 'download',
  fields: {
    target: optional(targetField()),
    url: optional(textField(URL_HINT, { address: (link) => ({ action: 'download', target: link }) })),
  },
  tool: 'Save the file behind a link or button, {target:7}, or at a url. A PDF is then shown after the page.',
  why: 'Save the file.',
  describe: ({ target, url }, nameTarget) => `download ${target ? nameTarget(target) : (url ?? 'the open file')}`,
  async run(context, { url }, { target }) {
    const { session, signal } = context;
    const { downloads, tab: startTab } = session;
    const startResponse = startTab.response;
    const hasStarted = (): boolean => downloads.pending + downloads.results.length > 0;
    // A script may open an empty tab first, and send it to the file later.
    const isBlankPopup = (): boolean => session.tab !== startTab && session.page.url() === 'about:blank';
    function showsNewDocument(): boolean {
      if (session.tab !== startTab) return !isBlankPopup();
      return startTab.response !== startResponse && withoutFragment(session.page.url()) === startTab.response?.url();
    }

    if (target) await clickOn(context, target);
    else if (url !== undefined) await openAddress(context, url);
    else if (!startTab.url.startsWith('http')) throw new ActionError('invalid', 'download needs a target or a url.');
    await settle(session, signal);
    await retryFailedLoad(context, performance.now() + session.limits.actionSeconds * 1000);
    // The page failed to load. The code that runs this action reports that, so no message is needed here.
    if (session.tab.failure) return { message: '' };

    const wantsOpenFile = !target && url === undefined;
    const startMs = Math.min(DOWNLOAD_START_MS, session.limits.actionSeconds * 400);
    if (!wantsOpenFile) await session.until(() => hasStarted() || showsNewDocument(), signal, startMs);
    if (!hasStarted() && (wantsOpenFile || showsNewDocument())) await saveShownFile(session);
    if (!hasStarted())
      throw new ActionError('target', `${target ? `The ${target.description}` : url} started no download.`);
    await session.until(() => downloads.pending === 0, signal);
    if (isBlankPopup()) await session.page.close();
    const results = downloads.results.splice(0);
    return {
      message: results.map(({ message }) => message).join(' '),
      failure: results.find(({ failure }) => failure)?.failure,
    };
  },
});
