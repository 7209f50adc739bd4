// Pauses a context's requests at the level of the browser, which also sees redirects, workers and beacons.
// Playwright's own `route` misses those.
import { setTimeout as delay } from 'node:timers/promises';
import type { Browser, BrowserContext, CDPSession, Frame, Page } from 'playwright';
import { HarnessError } from '../../../agent/contract/errors.ts';
import type { Attempt } from './ledger.ts';

export interface Paused extends Attempt {
  headers: Record<string, string>;
  redirected: boolean;
}

export type Verdict = 'send' | 'hold' | { status: number; headers: Record<string, string>; body: string };

export interface Interception {
  /** Which requests to pause. */
  patterns: { urlPattern?: string; resourceType?: 'Document' }[];
  decide(request: Paused): Promise<Verdict>;
  /** Everything in the browser is the trial's, contexts that the agent makes included. */
  wholeBrowser: boolean;
}

interface FrameTree {
  frame: { id: string };
  childFrames?: FrameTree[];
}

const FRAME_SEARCH_MS = 2000;

export function chromiumOf(context: BrowserContext, need: string): Browser {
  const browser = context.browser();
  if (browser?.browserType().name() === 'chromium') return browser;
  throw new HarnessError(`${need} can be enforced only in Chromium, Chrome or Edge. Run this eval in one of them.`);
}

/** Asks each renderer of the context. A frame that shares its parent's renderer has no session of its own. */
function askRenderers<T>(
  context: BrowserContext,
  ask: (session: CDPSession) => Promise<T>,
): Promise<(T | undefined)[]> {
  const inFrame = async (frame: Frame): Promise<T> => {
    const session = await context.newCDPSession(frame);
    return ask(session).finally(() => session.detach());
  };
  const frames = context.pages().flatMap((page) => page.frames());
  return Promise.all(frames.map((frame) => inFrame(frame).catch(() => undefined)));
}

/** A renderer that does not answer counts as having it, so that a busy page cannot slip a request past. */
async function hasFrame(context: BrowserContext, id: string): Promise<boolean> {
  const within = (tree: FrameTree): boolean => tree.frame.id === id || (tree.childFrames ?? []).some(within);
  const search = askRenderers(context, async (session) => within((await session.send('Page.getFrameTree')).frameTree));
  return (await Promise.race([search, delay(FRAME_SEARCH_MS, [true], { ref: false })])).includes(true);
}

/** A document that is already open takes up a browser-wide interception only when its own settings change. */
async function reachOpenDocuments(context: BrowserContext): Promise<void> {
  const patterns = [{ urlPattern: 'proofrun:none' }];
  await askRenderers(context, (session) => session.send('Fetch.enable', { patterns }));
}

async function contextIdOf(page: Page): Promise<string | undefined> {
  const session = await page.context().newCDPSession(page);
  const { targetInfo } = await session.send('Target.getTargetInfo');
  await session.detach();
  return targetInfo.browserContextId;
}

/** Returns the function that ends it. */
export async function intercept(page: Page, browser: Browser, how: Interception): Promise<() => Promise<void>> {
  const context = page.context();
  const [session, contextId] = await Promise.all([browser.newBrowserCDPSession(), contextIdOf(page)]);
  const owners = new Map<string, Promise<{ ours: boolean; tab: boolean }>>();

  async function ownerOf(frameId: string): Promise<{ ours: boolean; tab: boolean }> {
    const target = await session.send('Target.getTargetInfo', { targetId: frameId }).catch(() => undefined);
    const tab = target?.targetInfo.type === 'page';
    if (how.wholeBrowser) return { ours: true, tab };
    if (target) return { ours: target.targetInfo.browserContextId === contextId, tab };
    return { ours: browser.contexts().every((each) => each === context) || (await hasFrame(context, frameId)), tab };
  }

  /** The request for a `view-source:` page is an ordinary one. Only its tab shows the difference. */
  async function addressOf(targetId: string, url: string): Promise<string> {
    const target = await session.send('Target.getTargetInfo', { targetId }).catch(() => undefined);
    return target?.targetInfo.url.startsWith(`view-source:${url}`) ? target.targetInfo.url : url;
  }

  async function answer(requestId: string, verdict: Verdict, isDocument: boolean): Promise<unknown> {
    if (verdict === 'send') return session.send('Fetch.continueRequest', { requestId });
    // An aborted navigation leaves the tab where it was; any other reason shows an error page.
    if (verdict === 'hold')
      return session.send('Fetch.failRequest', { requestId, errorReason: isDocument ? 'Aborted' : 'BlockedByClient' });
    return session.send('Fetch.fulfillRequest', {
      requestId,
      responseCode: verdict.status,
      responseHeaders: Object.entries(verdict.headers).map(([name, value]) => ({ name, value })),
      body: Buffer.from(verdict.body).toString('base64'),
    });
  }

  session.on('Fetch.requestPaused', ({ requestId, request, frameId, resourceType, redirectedRequestId }) => {
    const owner = owners.get(frameId) ?? ownerOf(frameId);
    owners.set(frameId, owner);
    const isDocument = resourceType === 'Document';
    const { method, url, headers, postDataEntries: parts } = request;
    const body = parts
      ? Buffer.concat(parts.map(({ bytes = '' }) => Buffer.from(bytes, 'base64'))).toString()
      : request.postData;
    const paused = { method, url, headers, body, redirected: redirectedRequestId !== undefined };
    owner
      .then(async ({ ours, tab }) => {
        if (!ours) return 'send';
        return how.decide(
          tab && isDocument ? { ...paused, url: await addressOf(frameId, url), navigation: true } : paused,
        );
      })
      .catch((): Verdict => 'hold')
      .then((verdict) => answer(requestId, verdict, isDocument))
      // The page has dropped the request, or has closed.
      .catch(() => undefined);
  });
  await session.send('Fetch.enable', { patterns: how.patterns });
  await reachOpenDocuments(context);
  return () => session.detach().catch(() => undefined);
}
