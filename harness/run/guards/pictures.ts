// Pictures of what a self-driving agent was shown: one as each page changes, and the evidence that the task asks for.
import type { BrowserContext, Frame, Page } from 'playwright';
import { messageOf } from '../../../agent/contract/errors.ts';
import type { NewArtifact } from '../../../agent/contract/result.ts';
import { limitsOf, type Task } from '../../../agent/contract/task.ts';
import { orGiveUp } from './cleanup.ts';
import type { Ledger } from './ledger.ts';
import { isWeb } from './origins.ts';
import type { Witness } from './witness.ts';

const MAX_STEPS = 60;
const MAX_PAGES = 200;

export interface Pictures {
  onChange(page: Page): void;
  finish(): Promise<void>;
}

interface Options {
  task: Task;
  ledger: Ledger;
  witness: Witness;
  stepPictures: boolean;
}

type Format = 'png' | 'jpeg';

/** Not Playwright's screenshot: that one touches the page, and once cut off by a navigation it holds up the agent's own. */
async function glimpse(page: Page, format: Format, ms: number): Promise<Buffer | undefined> {
  const session = await page.context().newCDPSession(page);
  let onFrame: (frame: Frame) => void = () => undefined;
  const left = new Promise<undefined>((resolve) => {
    onFrame = (frame) => (frame === page.mainFrame() ? resolve(undefined) : undefined);
  });
  page.on('framenavigated', onFrame);
  const shot = await orGiveUp(
    Promise.race([session.send('Page.captureScreenshot', { format, quality: 50 }), left]),
    ms,
  );
  page.off('framenavigated', onFrame);
  session.detach().catch(() => undefined);
  return shot && Buffer.from(shot.data, 'base64');
}

export function watchPictures(context: BrowserContext, { task, ledger, witness, stepPictures }: Options): Pictures {
  const timeout = limitsOf(task).screenshotSeconds * 1000;
  const perPage = task.evidence?.includes('screenshot-per-row') ?? false;
  const wanted = perPage || (task.evidence?.includes('screenshot') ?? false);
  /** The latest picture of each address, or of the last one only, in case the agent closes its pages. */
  const evidence = new Map<string | undefined, NewArtifact>();
  const changed = new Set<Page>();
  let stepsLeft = stepPictures ? MAX_STEPS : 0;
  let latest: Page | undefined;
  let working: Promise<void> | undefined;

  function described(url: string, format: Format, body: Buffer): NewArtifact {
    const kind = format === 'png' ? 'screenshot' : 'step';
    return {
      kind,
      name: `${kind}.${format}`,
      mediaType: `image/${format}`,
      url,
      httpStatus: witness.statusOf(url),
      body,
    };
  }
  function keepEvidence(url: string, body: Buffer): void {
    if (evidence.size < MAX_PAGES) evidence.set(perPage ? url : undefined, described(url, 'png', body));
  }
  async function picture(page: Page): Promise<void> {
    const url = page.url();
    if (!isWeb(url)) return;
    const sharp = wanted && (await glimpse(page, 'png', timeout));
    if (sharp && page.url() === url) keepEvidence(url, sharp);
    const small = stepsLeft > 0 && page.url() === url && (await glimpse(page, 'jpeg', timeout));
    if (!small || page.url() !== url) return;
    stepsLeft--;
    ledger.save(described(url, 'jpeg', small));
  }
  async function lastPicture(page: Page): Promise<void> {
    try {
      keepEvidence(
        page.url(),
        await page.screenshot({ fullPage: true, animations: 'disabled', scale: 'css', timeout }),
      );
    } catch (error) {
      ledger.warn(`The final screenshot was missed: ${messageOf(error).split('\n')[0]}`);
    }
  }
  async function work(): Promise<void> {
    for (const page of changed) {
      changed.delete(page);
      // The agent may leave or close the page under us; the next change brings another chance.
      await orGiveUp(picture(page), timeout);
    }
    working = undefined;
  }

  return {
    onChange(page) {
      changed.add((latest = page));
      working ??= work();
    },
    async finish() {
      if (working) await orGiveUp(working, timeout);
      changed.clear();
      const page = [latest, ...context.pages().toReversed()].find(
        (each) => each && !each.isClosed() && isWeb(each.url()),
      );
      if (wanted && page && (page === latest || evidence.size === 0)) await lastPicture(page);
      for (const each of evidence.values()) ledger.save(each);
    },
  };
}
