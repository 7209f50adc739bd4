// The stage: the guarded and watched browser that one trial acts in.
import type { Browser, BrowserContextOptions, Page } from 'playwright';
import type { Guards } from '../../agent/contract/agent.ts';
import type { Journal } from '../../agent/contract/events.ts';
import type { Task } from '../../agent/contract/task.ts';
import { HarnessError, messageOf } from '../../agent/contract/errors.ts';
import { Cleanup } from './guards/cleanup.ts';
import { watchDownloads } from './guards/downloads.ts';
import { startFilter, type Filter } from './guards/filter.ts';
import { Ledger } from './guards/ledger.ts';
import { guardNetwork } from './guards/network.ts';
import { launchOwn, shareBindings, type BrowserChoice } from './guards/own-browser.ts';
import { watchText } from './guards/page-text.ts';
import { watchPictures } from './guards/pictures.ts';
import { policyOf } from './guards/policy.ts';
import { holdAllow } from './guards/strays.ts';
import type { Secrets } from './secrets.ts';

/** Where the stage's browser comes from. */
export type Host =
  /** A fresh context in a shared browser. `browser` starts another if the last has died. */
  | { kind: 'context'; browser(): Promise<Browser>; proxy?: BrowserContextOptions['proxy']; remote?: boolean }
  /**
   * A test's own page, which is left open and as it was found. For `allow`, its context must have been made with
   * `proxy: filter.proxy`, where `filter` is from `startFilter(the user's proxy)` in guards/filter.ts.
   */
  | { kind: 'page'; page: Page; filter?: Filter; remote?: boolean }
  /** A browser of its own with a debugging address, for an external agent. */
  | { kind: 'own'; proxy?: BrowserContextOptions['proxy']; choice?: BrowserChoice };

export interface StageOptions {
  task: Task;
  secrets: Secrets;
  journal: Journal;
  signal: AbortSignal;
  /** Save page text and pictures unasked, for an agent that tells us nothing. */
  watchPages: boolean;
  /** False leaves out the `step` pictures of `watchPages`. */
  stepPictures?: boolean;
  /** Asked before a write leaves, as `POST https://…`. Given only when an operator may hold writes. */
  admitWrite?: (description: string) => Promise<{ rejected: string } | undefined>;
}

export interface Stage {
  page: Page;
  guards: Guards;
  /** For an `own` host. */
  cdpUrl?: string;
  /** For a `context` host: a page in a new guarded context, after the browser has died. */
  reopen?: (storageState: BrowserContextOptions['storageState']) => Promise<Page>;
  /** Takes a last look at the open pages and writes what is pending. Nothing is journalled afterwards. */
  flush(): Promise<void>;
  close(): Promise<void>;
}

type StorageState = BrowserContextOptions['storageState'];

function refuseWhatCannotHold(host: Host, task: Task): void {
  if (task.allow && host.kind !== 'own' && host.remote)
    throw new HarnessError(
      'task.allow cannot be enforced in a remote browser, which cannot reach the filter on this machine. Run this eval in a local browser.',
    );
  if (host.kind !== 'page') return;
  if (task.allow && !host.filter)
    throw new HarnessError(
      "task.allow needs a filter that is in place before the test's page is made. Add test.use({ proofrun: { guardNetwork: true } }).",
    );
  const fixed = (['userAgent', 'storageState'] as const).find((key) => task[key] !== undefined);
  if (fixed)
    throw new HarnessError(
      `task.${fixed} cannot be changed on the test's own page. Set it with test.use({ ${fixed} }).`,
    );
}

function unreadable(file: StorageState, error: unknown): unknown {
  if (typeof file !== 'string') return error;
  // A JSON error quotes the file, which holds a sign-in.
  const cause = /JSON/.test(messageOf(error)) ? 'It is not JSON.' : messageOf(error).split('\n')[0];
  return new HarnessError(`task.storageState: cannot start from ${file}. ${cause}`);
}

async function build(host: Host, options: StageOptions, cleanup: Cleanup): Promise<Stage> {
  const { task, secrets, journal, signal, watchPages: selfDriving, stepPictures = true, admitWrite } = options;
  const ledger = new Ledger(journal, secrets);
  const policy = policyOf({ task, secrets, selfDriving, admitWrite });
  const lastLooks: (() => Promise<unknown>)[] = [];

  const filter = host.kind === 'page' ? host.filter : policy.allow && (await startFilter(host.proxy));
  if (filter && host.kind !== 'page') cleanup.add(() => filter.close());
  const recordStrays = filter && policy.allow && holdAllow(filter, policy.allow, ledger, cleanup);
  const proxy = filter?.proxy ?? (host.kind === 'page' ? undefined : host.proxy);
  // A key that is present, even as undefined, would hide the project's `use` from Playwright Test.
  const settings = { ...(proxy && { proxy }), ...(task.userAgent && { userAgent: task.userAgent }) };

  async function guard(page: Page, downloads?: string): Promise<Page> {
    const context = page.context();
    const wholeBrowser = host.kind === 'own';
    const witness = await guardNetwork(page, { task, policy, ledger, signal, cleanup, selfDriving, wholeBrowser });
    if (selfDriving) {
      const pictures = watchPictures(context, { task, ledger, witness, stepPictures });
      lastLooks.push(
        await watchText(context, { ledger, witness, cleanup, onChange: (changed) => pictures.onChange(changed) }),
        await watchDownloads(context, { ledger, cleanup, folder: downloads }),
        () => pictures.finish(),
      );
    }
    // Closing comes before the guards are taken off, because a page can send as it unloads.
    if (host.kind !== 'page') cleanup.add(() => context.close());
    return page;
  }

  async function inNewContext(browser: Browser, storageState: StorageState): Promise<Page> {
    const context = await browser
      .newContext({ ...settings, ...(storageState && { storageState }) })
      .catch((error: unknown) => {
        throw unreadable(storageState, error);
      });
    cleanup.add(() => context.close());
    return guard(await context.newPage());
  }

  async function place(): Promise<Pick<Stage, 'page' | 'cdpUrl' | 'reopen'>> {
    if (host.kind === 'page') return { page: await guard(host.page) };
    if (host.kind === 'context') {
      const reopen = async (state: StorageState): Promise<Page> =>
        inNewContext(await host.browser(), state ?? task.storageState);
      return { page: await reopen(undefined), reopen };
    }
    const { page, cdpUrl, downloads } = await launchOwn({ ...settings, ...host.choice }, cleanup);
    if (task.storageState !== undefined)
      await page
        .context()
        .setStorageState(task.storageState)
        .catch((error: unknown) => {
          throw unreadable(task.storageState, error);
        });
    await guard(page, downloads);
    await page.context().addInitScript(shareBindings);
    return { page, cdpUrl };
  }

  return {
    ...(await place()),
    guards: { reveal: secrets.reveal, redact: secrets.redact, takeRefusals: () => ledger.takeRefusals() },
    async flush() {
      for (const look of lastLooks.splice(0)) await look();
      recordStrays?.();
      ledger.close();
    },
    close() {
      ledger.close();
      return cleanup.run();
    },
  };
}

/** Refuses a guard that this host cannot enforce. With none asked for, nothing is proxied or intercepted. */
export async function openStage(host: Host, options: StageOptions): Promise<Stage> {
  refuseWhatCannotHold(host, options.task);
  const cleanup = new Cleanup();
  return build(host, options, cleanup).catch(async (error: unknown) => {
    await cleanup.run();
    throw error;
  });
}
