// Pictures of what a self-driving agent was shown: one as each page changes, and the evidence that the task asks for.
import type { BrowserContext, Page } from 'playwright';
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

  async function take(page: Page, kind: 'step' | 'screenshot', last = false): Promise<NewArtifact | undefined> {
    const url = page.url();
    const format = kind === 'step' ? ({ type: 'jpeg', quality: 50 } as const) : ({ type: 'png' } as const);
    // While the agent works, nothing about its page may change: not the caret, the animations or the size.
    const manner = last ? ({ fullPage: true, animations: 'disabled' } as const) : ({ caret: 'initial' } as const);
    const body = await page.screenshot({ ...format, ...manner, scale: 'css', timeout });
    if (page.url() !== url || !isWeb(url)) return undefined;
    const name = kind === 'step' ? 'step.jpg' : 'screenshot.png';
    return { kind, name, mediaType: `image/${format.type}`, url, httpStatus: witness.statusOf(url), body };
  }
  async function keepEvidence(page: Page, last = false): Promise<void> {
    const picture = await take(page, 'screenshot', last);
    if (picture && evidence.size < MAX_PAGES) evidence.set(perPage ? picture.url : undefined, picture);
  }
  async function picture(page: Page): Promise<void> {
    if (wanted) await keepEvidence(page);
    const step = stepsLeft-- > 0 ? await take(page, 'step') : undefined;
    if (step) ledger.save(step);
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
      const missed = (error: unknown): void =>
        ledger.warn(`The final screenshot was missed: ${messageOf(error).split('\n')[0]}`);
      if (wanted && page && (page === latest || evidence.size === 0))
        await orGiveUp(keepEvidence(page, true).catch(missed), timeout + 1000);
      for (const each of evidence.values()) ledger.save(each);
    },
  };
}
