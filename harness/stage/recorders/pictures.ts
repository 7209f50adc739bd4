// Takes pictures for an agent with its own loop: a small one after each change, and any that the task asks for.
import type { BrowserContext, Frame, Page } from 'playwright';
import { errorMessage } from '../../../agent/contract/errors.ts';
import type { NewArtifact } from '../../../agent/contract/result.ts';
import { taskLimits, type Task } from '../../../agent/contract/task.ts';
import { withTimeout } from '../cleanup.ts';
import { isWeb } from '../origins.ts';
import type { StageLog } from './log.ts';
import type { Visits } from './visits.ts';

const MAX_STEP_PICTURES = 60;
const MAX_EVIDENCE_PICTURES = 200;

interface PictureOptions {
  task: Task;
  log: StageLog;
  visits: Visits;
  stepPictures: boolean;
}

type Format = 'png' | 'jpeg';

/** Playwright's screenshot would change the page, and could block the agent's own screenshots after a navigation. */
async function captureViewport(page: Page, format: Format, ms: number): Promise<Buffer | undefined> {
  const session = await page.context().newCDPSession(page);
  let onNavigated: (frame: Frame) => void = () => undefined;
  const navigated = new Promise<undefined>((resolve) => {
    onNavigated = (frame) => frame === page.mainFrame() && resolve(undefined);
  });
  page.on('framenavigated', onNavigated);
  const capture = session.send('Page.captureScreenshot', { format, quality: 50 });
  const picture = await withTimeout(Promise.race([capture, navigated]), ms);
  page.off('framenavigated', onNavigated);
  session.detach().catch(() => undefined);
  return picture && Buffer.from(picture.data, 'base64');
}

export function recordPictures(context: BrowserContext, { task, log, visits, stepPictures }: PictureOptions) {
  const timeout = taskLimits(task).screenshotSeconds * 1000;
  const wantsEveryPage = task.evidence?.includes('screenshot-per-row');
  const wantsEvidence = wantsEveryPage || task.evidence?.includes('screenshot');
  // Evidence is taken along the way and replaced by later pictures, in case the agent closes its pages at the end.
  const evidence = new Map<string, NewArtifact>();
  const changedPages = new Set<Page>();
  let stepPicturesLeft = stepPictures ? MAX_STEP_PICTURES : 0;
  let lastChanged: Page | undefined;
  let capturing: Promise<void> | undefined;

  function toArtifact(url: string, format: Format, body: Buffer): NewArtifact {
    const kind = format === 'png' ? 'screenshot' : 'step';
    const httpStatus = visits.statusOf(url);
    return { kind, name: `${kind}.${format}`, mediaType: `image/${format}`, url, httpStatus, body };
  }
  function keepEvidence(url: string, body: Buffer): void {
    const key = wantsEveryPage ? url : 'latest';
    if (evidence.has(key) || evidence.size < MAX_EVIDENCE_PICTURES) evidence.set(key, toArtifact(url, 'png', body));
    else log.warn(`Only the first ${MAX_EVIDENCE_PICTURES} pages have a screenshot.`);
  }
  async function capturePage(page: Page): Promise<void> {
    const url = page.url();
    if (!isWeb(url)) return;
    const png = wantsEvidence && (await captureViewport(page, 'png', timeout));
    if (page.url() !== url) return;
    if (png) keepEvidence(url, png);
    const jpeg = stepPicturesLeft > 0 && (await captureViewport(page, 'jpeg', timeout));
    if (!jpeg || page.url() !== url) return;
    stepPicturesLeft--;
    log.save(toArtifact(url, 'jpeg', jpeg));
  }
  async function captureChangedPages(): Promise<void> {
    for (const page of changedPages) {
      changedPages.delete(page);
      // This fails if the agent leaves or closes the page meanwhile. The next change takes another picture.
      await withTimeout(capturePage(page), timeout);
    }
    capturing = undefined;
  }
  async function captureFinal(page: Page): Promise<void> {
    const url = page.url();
    try {
      keepEvidence(url, await page.screenshot({ fullPage: true, animations: 'disabled', scale: 'css', timeout }));
    } catch (error) {
      log.warn(`The final screenshot was missed: ${errorMessage(error).split('\n')[0]}`);
    }
  }

  function onChange(page: Page): void {
    lastChanged = page;
    changedPages.add(page);
    capturing ??= captureChangedPages();
  }
  async function finish(): Promise<void> {
    if (capturing) await withTimeout(capturing, timeout);
    changedPages.clear();
    const candidates = [lastChanged, ...context.pages().toReversed()];
    const page = candidates.find((each) => each && !each.isClosed() && isWeb(each.url()));
    if (wantsEvidence && page && (page === lastChanged || evidence.size === 0)) await captureFinal(page);
    for (const artifact of evidence.values()) log.save(artifact);
  }
  return { onChange, finish };
}
