// Gives a large page the text of its style sheets from other origins, so that later readings can share styles.
// The text comes from the responses that the page already has. Nothing is requested again.
import type { Page, Request } from 'playwright';
import { callIn } from '../bridge.ts';
import type { Deadlines } from '../deadline.ts';

const TEXT_SECONDS = 5;

/** The requests for style sheets that each watched page has made since it began to load. */
const watched = new WeakMap<Page, Request[]>();

const isPageLoad = (page: Page, request: Request): boolean =>
  request.isNavigationRequest() && request.frame() === page.mainFrame();
const isSheet = (request: Request): boolean => request.resourceType() === 'stylesheet';

/** Playwright lists only a page's last 100 requests, and style sheets come first. Returns a function that stops. */
export function watchSheets(page: Page): () => void {
  function note(request: Request): void {
    if (isPageLoad(page, request)) watched.set(page, []);
    else if (isSheet(request)) watched.get(page)?.push(request);
  }
  page.on('request', note);
  return () => {
    page.off('request', note);
    watched.delete(page);
  };
}

async function recentSheets(page: Page): Promise<Request[]> {
  const requests = await page.requests();
  return requests.slice(requests.findLastIndex((request) => isPageLoad(page, request)) + 1).filter(isSheet);
}

/** A sheet that failed to load has no rules. Returns undefined if the text is not sure to be what the page uses. */
async function textOf(request: Request): Promise<string | undefined> {
  const redirected = request.redirectedTo();
  if (redirected) return textOf(redirected);
  const response = await request.response();
  if (!response || response.status() >= 400) return '';
  // Only a real style sheet is handed in, or a page could read any file of another origin by linking it as one.
  if (!/^text\/css\s*(;|$)/i.test(response.headers()['content-type'] ?? '')) return undefined;
  return response.text();
}

async function textsAt(page: Page, address: string): Promise<string[] | undefined> {
  const requests = watched.get(page) ?? (await recentSheets(page));
  const texts = await Promise.all(requests.filter((request) => request.url() === address).map(textOf));
  return texts.length > 0 && texts.every((text) => text !== undefined) ? texts : undefined;
}

/** Without a sheet's text, the page reads each element's style by itself, which is only slower. */
export async function supplySheets(page: Page, addresses: string[], deadlines: Deadlines): Promise<void> {
  const withTexts = async (address: string): Promise<[string, string[] | null]> => [
    address,
    (await deadlines.attempt(TEXT_SECONDS, () => textsAt(page, address))) ?? null,
  ];
  const texts = await Promise.all(addresses.map(withTexts));
  await deadlines.attempt(TEXT_SECONDS, () => callIn(page.mainFrame(), 'copySheets', texts));
}
