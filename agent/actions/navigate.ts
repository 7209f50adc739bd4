// The actions that change which page is open: navigate, back and tab.
import { Type } from '@sinclair/typebox';
import { isOpenable, resolveAddress } from '../browser/address.ts';
import { ActionError } from '../browser/deadline.ts';
import type { PageContext } from '../browser/locate.ts';
import { errorMessage } from '../contract/errors.ts';
import { field, textField } from '../contract/field.ts';
import { optional } from '../contract/schema.ts';
import { defineAction } from './define.ts';
import { guardError } from './results.ts';

export const DOWNLOAD_START_MS = 5000;
export const URL_HINT = 'Absolute, or relative to the start page.';

/** A network error is stored on the tab and not thrown, so that it is reported like that of a clicked link. */
export async function load({ session, signal }: PageContext, start: () => Promise<unknown>): Promise<void> {
  const { tab, downloads } = session;
  const earlier = downloads.latest;
  try {
    await start();
  } catch (error) {
    const message = errorMessage(error);
    if (message.includes('Download is starting')) {
      await session.until(() => !!downloads.latest && downloads.latest !== earlier, signal, DOWNLOAD_START_MS);
      return;
    }
    if (/ERR_ABORTED|interrupted by another navigation/.test(message)) return;
    const [, reason, url = tab.url] = /(net::\w+)(?: at (\S+))?/.exec(message) ?? [];
    if (!reason) throw error;
    tab.failure = { url, reason };
    tab.navigation = undefined;
    // Chromium now loads its error page, which would interrupt the next load if that one started first.
    await session.until(() => tab.page.url().startsWith('chrome-error:'), signal, 500);
  }
}

export function goTo(context: PageContext, url: string): Promise<void> {
  const { session, signal } = context;
  return load(context, () => session.page.goto(url, { waitUntil: 'commit', timeout: 0, signal }));
}

/** Opens an address as a planner wrote it, and returns the full URL. */
export async function openAddress(context: PageContext, address: string): Promise<string> {
  const { session } = context;
  const url = resolveAddress(address, session.task.url, session.page.url());
  if (!isOpenable(url))
    throw guardError(session, 'scheme', url.href, `Only http and https addresses may be opened, not ${url.protocol}`);
  session.downloads.latest = undefined;
  await goTo(context, url.href);
  return url.href;
}

export const navigate = defineAction({
  name: 'navigate',
  fields: { url: textField(URL_HINT, { address: (link) => ({ action: 'click', target: link }) }) },
  tool: 'Open an address: {url:"https://example.com/a"}.',
  why: 'Open the page.',
  opensPage: true,
  describe: ({ url }) => `navigate to ${url}`,
  async run(context, { url }) {
    const address = await openAddress(context, url);
    const { latest } = context.session.downloads;
    if (latest) latest.isOpened = true;
    return { message: `Opened ${address}` };
  },
});

export const back = defineAction({
  name: 'back',
  fields: {},
  tool: 'Go back to the previous page.',
  why: 'Go back to the previous page.',
  describe: () => 'go back',
  async run(context) {
    const { page, tab } = context.session;
    const history = await (await tab.cdp)?.send('Page.getNavigationHistory');
    const earlier = history?.entries[history.currentIndex - 1]?.url;
    if (history && !earlier?.startsWith('http')) throw new ActionError('invalid', 'This tab has no earlier page.');
    await load(context, () => page.goBack({ waitUntil: 'commit', timeout: 0, signal: context.signal }));
    return { message: 'Went back.' };
  },
});

export const tab = defineAction({
  name: 'tab',
  fields: {
    index: field(Type.Integer({ minimum: 1 }), 'Which tab, from 1.'),
    close: optional(field(Type.Boolean(), 'Close the tab.')),
  },
  tool: 'Switch to a browser tab, {index:2}, or close it, {index:2,close:true}.',
  why: 'Go to another tab, or close it.',
  describe: ({ index, close }) => `${close ? 'close' : 'switch to'} tab ${index}`,
  async run({ session }, { index, close }) {
    const count = session.tabs.length;
    const chosen = session.tabs[index - 1];
    if (!chosen)
      throw new ActionError('target', `There is no tab ${index}: ${count === 1 ? 'one is' : `${count} are`} open.`);
    if (!close) {
      if (chosen !== session.tab) session.activate(chosen);
      await chosen.page.bringToFront();
      return { message: `Switched to tab ${index}.` };
    }
    if (count === 1 || chosen.page === session.options.page)
      throw new ActionError('invalid', 'The tab that the task started in, or the only one, cannot be closed.');
    session.drop(chosen);
    if (chosen === session.tab) session.activate(session.tabs.at(-1)!);
    await chosen.page.close();
    return { message: `Closed tab ${index}.` };
  },
});
