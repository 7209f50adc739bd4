// The actions that change what is loaded: navigate, back, tab and download, and what is made of a load.
import { posix } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import type { Response } from 'playwright';
import type { ActionOf } from '../contract/action.ts';
import { messageOf } from '../contract/errors.ts';
import type { ActResult } from '../contract/observation.ts';
import { isOpenable, resolveAddress } from './address.ts';
import { Trouble } from './deadline.ts';
import { LARGEST_DOWNLOAD, TOO_LARGE } from './downloads.ts';
import { clickOn } from './interact.ts';
import type { Found, Scene } from './locate.ts';
import { settle } from './settle.ts';

const FIRST_RETRY_MS = 250;
const DOWNLOAD_START_MS = 5000;

/** A failed load is reported by the tab, in the same way whatever started it. */
async function load({ session, signal }: Scene, start: () => Promise<unknown>): Promise<void> {
  const { tab, downloads } = session;
  try {
    await start();
  } catch (error) {
    const message = messageOf(error);
    if (message.includes('Download is starting')) {
      await session.until(() => downloads.pending + downloads.results.length > 0, signal, DOWNLOAD_START_MS);
      return;
    }
    if (/ERR_ABORTED|interrupted by another navigation/.test(message)) return;
    const [, reason, url = tab.url] = /(net::\w+)(?: at (\S+))?/.exec(message) ?? [];
    if (!reason) throw error;
    tab.failure = { url, reason };
    tab.navigation = undefined;
    // The browser's error page follows, and would cut short the next load if that began first.
    await session.until(() => tab.page.url().startsWith('chrome-error:'), signal, 500);
  }
}

async function open(scene: Scene, address: string): Promise<string> {
  const { session, signal } = scene;
  const url = resolveAddress(address, session.task.url, session.page.url());
  if (!isOpenable(url)) {
    const message = `Only http and https addresses may be opened, not ${url.protocol}`;
    session.journal.emit({ type: 'guard', guard: 'scheme', url: url.href, message });
    throw new Trouble('guard', message);
  }
  await load(scene, () => session.page.goto(url.href, { waitUntil: 'commit', timeout: 0, signal }));
  return url.href;
}

export async function navigate(scene: Scene, { url }: ActionOf<'navigate'>): Promise<ActResult> {
  return { message: `Opened ${await open(scene, url)}` };
}

export async function back(scene: Scene): Promise<ActResult> {
  const { page, tab } = scene.session;
  const history = await (await tab.cdp)?.send('Page.getNavigationHistory');
  const earlier = history?.entries[history.currentIndex - 1]?.url;
  if (history && !earlier?.startsWith('http')) throw new Trouble('invalid', 'This tab has no earlier page.');
  await load(scene, () => page.goBack({ waitUntil: 'commit', timeout: 0, signal: scene.signal }));
  return { message: 'Went back.' };
}

export async function tab({ session }: Scene, { index, close }: ActionOf<'tab'>): Promise<ActResult> {
  const { tabs } = session;
  const chosen = tabs[index - 1];
  if (!chosen)
    throw new Trouble(
      'target',
      `There is no tab ${index}: ${tabs.length === 1 ? 'one is' : `${tabs.length} are`} open.`,
    );
  if (close && (tabs.length === 1 || chosen.page === session.options.page))
    throw new Trouble('invalid', 'The tab that the task started in, or the only one, cannot be closed.');
  if (close) session.drop(chosen);
  const next = close ? (session.tab === chosen ? session.tabs.at(-1) : session.tab) : chosen;
  if (next && next !== session.tab) session.activate(next);
  await (close ? chosen.page.close() : chosen.page.bringToFront());
  return { message: `${close ? 'Closed' : 'Switched to'} tab ${index}.` };
}

function retryDelay(response: Response): number | undefined {
  const status = response.status();
  if ((status !== 429 && status !== 503) || response.request().method() !== 'GET') return undefined;
  const header = response.headers()['retry-after']?.trim() ?? '';
  const asked = /^\d+(\.\d+)?$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  if (Number.isNaN(asked)) return status === 503 ? FIRST_RETRY_MS : undefined;
  return Math.max(0, asked);
}

/** Loads the page once more if the site asked for that, and the wait fits before `end`. */
export async function retryIfAsked(scene: Scene, response: Response, end: number): Promise<string | undefined> {
  const { session, signal } = scene;
  const ms = retryDelay(response);
  if (ms === undefined) return undefined;
  const seconds = +(ms / 1000).toFixed(1);
  if (ms > (end - performance.now()) * 0.8)
    return `The site asks for a wait of ${seconds} s, which is more than an action may take.`;
  const words = `${session.quote(response.url())} answered HTTP ${response.status()}, and was tried again after ${seconds} s.`;
  session.recovering(words);
  await pause(ms, undefined, { signal });
  await load(scene, () => session.page.goto(response.url(), { waitUntil: 'commit', timeout: 0, signal }));
  await settle(session, signal);
  return words;
}

/** Runs in the page, so that the request has the page's cookies and passes the guards. */
async function fetchSelf(largest: number): Promise<string | undefined> {
  const blob = await (await fetch(location.href, { cache: 'force-cache' })).blob();
  if (blob.size > largest) return undefined;
  const reader = new FileReader();
  reader.readAsDataURL(blob);
  await new Promise((resolve) => (reader.onloadend = resolve));
  return (reader.result as string).slice((reader.result as string).lastIndexOf(',') + 1);
}

/** The browser shows a PDF, a picture or plain text instead of saving it. */
async function keepShown({ session }: Scene, response: Response | undefined): Promise<void> {
  const { page, downloads } = session;
  const url = page.url();
  const name = posix.basename(new URL(url).pathname) || 'download';
  if (response && !response.ok()) return downloads.refuse(name, `the site answered HTTP ${response.status()}`);
  if (
    (await page.evaluate('document.contentType')) === 'text/html' &&
    !response?.headers()['content-type']?.includes('pdf')
  )
    return downloads.refuse(name, 'the address led to a web page, which is now open, and not to a file');
  const encoded = await page.evaluate(fetchSelf, LARGEST_DOWNLOAD);
  if (encoded === undefined) downloads.refuse(name, TOO_LARGE);
  else downloads.keep(name, Buffer.from(encoded, 'base64'), url);
}

export async function download(
  scene: Scene,
  found: Found | undefined,
  { url }: ActionOf<'download'>,
): Promise<ActResult> {
  const { session, signal } = scene;
  const { downloads, tab: start } = session;
  const before = start.response;
  const started = (): boolean => downloads.pending + downloads.results.length > 0;
  const moved = (): boolean => session.tab !== start || start.response !== before;
  if (found) await clickOn(scene, found);
  else if (url !== undefined) await open(scene, url);
  else if (!start.url.startsWith('http')) throw new Trouble('invalid', 'download needs a target or a url.');
  await settle(session, signal);

  const asked = found !== undefined || url !== undefined;
  // A script may open an empty tab first, and send it to the file later.
  const blank = (): boolean => session.tab !== start && session.page.url() === 'about:blank';
  const shown = (): boolean =>
    moved() && !blank() && (session.tab !== start || session.page.url().split('#')[0] === start.response?.url());
  if (session.tab.failure) return { message: '' };
  if (asked)
    await session.until(
      () => started() || shown(),
      signal,
      Math.min(DOWNLOAD_START_MS, session.limits.actionSeconds * 400),
    );
  if (!started() && (!asked || shown())) await keepShown(scene, session.tab.response);
  if (!started()) throw new Trouble('target', `${found ? `The ${found.words}` : url} started no download.`);
  await session.until(() => downloads.pending === 0, signal);
  if (blank()) await session.page.close();
  const results = downloads.results.splice(0);
  return {
    message: results.map(({ message }) => message).join(' '),
    failure: results.find(({ failure }) => failure)?.failure,
  };
}
