// Takes pictures of the page: a small one after each step, and screenshots as evidence. Secrets are drawn as dots.
import { createHash } from 'node:crypto';
import { errorMessage } from '../contract/errors.ts';
import type { ActResult } from '../contract/observation.ts';
import { callIn } from './bridge.ts';
import type { Session } from './session.ts';
import { withSecretsMasked } from './sight/secrets.ts';

/** Chromium cannot paint a much taller picture in one piece. */
const MAX_HEIGHT = 16_000;

/** Captures the window at once. Unlike Playwright's screenshot, it does not wait for fonts or animations. */
export async function captureViewport(session: Session, format: 'jpeg' | 'png'): Promise<Buffer> {
  const cdp = await session.tab.cdp;
  if (!cdp) return session.page.screenshot({ type: format });
  const quality = format === 'jpeg' ? 50 : undefined;
  const { data } = await cdp.send('Page.captureScreenshot', { format, quality, optimizeForSpeed: true });
  return Buffer.from(data, 'base64');
}

/** Returns '' if the window cannot be captured. The picture is neither saved nor shown, so nothing is masked. */
export async function hashPixels(session: Session): Promise<string> {
  const { deadlines, limits, dialog } = session;
  const body = dialog
    ? undefined
    : await deadlines.attempt(limits.screenshotSeconds, () => captureViewport(session, 'png'));
  return body ? createHash('sha1').update(body).digest('hex') : '';
}

/** Notes in the journal that a picture could not be taken, and returns the note's text. */
export function noteMissedPicture(session: Session, what: string, error: unknown): string {
  session.options.signal.throwIfAborted();
  const reason = errorMessage(error).split('\n')[0] || 'a dialog opened.';
  const text = `${what} of ${session.quote(session.page.url())} was missed: ${reason}`;
  session.journal.emit({ type: 'note', text, by: 'code' });
  return text;
}

export async function stepPicture(session: Session): Promise<void> {
  const { deadlines, limits, journal, page } = session;
  try {
    const body = await deadlines.within('Taking it', limits.screenshotSeconds, () =>
      withSecretsMasked(session, () => captureViewport(session, 'jpeg')),
    );
    journal.save({ kind: 'step', name: 'step.jpg', mediaType: 'image/jpeg', body, url: page.url() });
  } catch (error) {
    noteMissedPicture(session, 'A step picture', error);
  }
}

export async function screenshot(session: Session, name = 'screenshot', fullPage = false): Promise<ActResult> {
  const { deadlines, limits, journal, page, tab } = session;
  try {
    const { body, clip, httpStatus } = await deadlines.within('Taking it', limits.screenshotSeconds, async (signal) => {
      const { width, height, loading, httpStatus } = await callIn(page.mainFrame(), 'measurePage');
      const clip = fullPage && height > MAX_HEIGHT ? { x: 0, y: 0, width, height: MAX_HEIGHT } : undefined;
      const options = { fullPage, clip, animations: 'disabled', scale: 'css', timeout: 0, signal } as const;
      // Playwright waits for the page's fonts, and would wait for ever on a page that never finishes loading.
      const capture = (): Promise<Buffer> => (loading ? captureViewport(session, 'png') : page.screenshot(options));
      return { body: await withSecretsMasked(session, capture), clip, httpStatus };
    });
    const file = `${name.replace(/\.png$/i, '')}.png`;
    const url = tab.failure?.url ?? page.url();
    journal.save({ kind: 'screenshot', name: file, mediaType: 'image/png', body, url, httpStatus });
    return { message: `Saved the screenshot "${file}"${clip ? `, cut at ${MAX_HEIGHT} pixels` : ''}.` };
  } catch (error) {
    return { message: session.reportRecovery(noteMissedPicture(session, 'A screenshot', error)) };
  }
}
