// Opens a stage: the guarded and recorded browser that one trial acts in.
import type { Browser, BrowserContext, BrowserContextOptions, Page } from 'playwright';
import type { Guards } from '../../agent/contract/agent.ts';
import { HarnessError, errorMessage } from '../../agent/contract/errors.ts';
import type { Journal } from '../../agent/contract/events.ts';
import type { Task } from '../../agent/contract/task.ts';
import { describeBrowser } from './process/chromium.ts';
import { watchForDeath } from './process/death.ts';
import { Cleanup } from './cleanup.ts';
import { ActiveCondition, type SeededCondition } from './conditions/index.ts';
import { restrictFilter } from './guards/allow.ts';
import { startFilter, type Filter } from './guards/filter.ts';
import { guardNetwork, type GuardOptions } from './network.ts';
import { parseOrigins } from './origins.ts';
import type { Inherited } from './process/browsers.ts';
import { launchOwnBrowser, shareBindings } from './process/own-browser.ts';
import { recordDownloads } from './recorders/downloads.ts';
import { StageLog } from './recorders/log.ts';
import { recordPageText } from './recorders/page-text.ts';
import { recordPictures } from './recorders/pictures.ts';
import { recordVisits, type Visits } from './recorders/visits.ts';

type StorageState = BrowserContextOptions['storageState'];

/** Where the stage's browser comes from. */
export type BrowserSource =
  /** A new context in a shared browser. `browser()` starts another browser if the last one has died. */
  | ({
      kind: 'context';
      browser(): Promise<Browser>;
      proxy?: BrowserContextOptions['proxy'];
      remote?: boolean;
    } & Inherited)
  /** A test's own page, which stays open afterwards. For `allow`, its context must use `filter` as its proxy. */
  | { kind: 'page'; page: Page; filter?: Filter; remote?: boolean }
  /** A browser for this trial alone, with a debugging address that a command can connect to. */
  | ({ kind: 'own'; proxy?: BrowserContextOptions['proxy'] } & Inherited);

export interface StageOptions extends GuardOptions {
  journal: Journal;
  /** Set this to false to take no `step` pictures of an agent with its own loop. */
  stepPictures?: boolean;
  under?: SeededCondition;
}

export interface Stage {
  page: Page;
  guards: Guards;
  /** The browser that runs, such as `Chromium 156.0.8078.159 (chromium-headless-shell)`. */
  browserName: string;
  /** The debugging address. Only an `own` browser has one. */
  cdpUrl?: string;
  /** Opens a page in a new guarded context after the browser has died. Only a `context` source can do this. */
  reopen?: (storageState: StorageState) => Promise<Page>;
  latestTab: Visits['latestTab'];
  /** Puts the browser under the trial's condition, if it has one. */
  startCondition(): Promise<void>;
  /** Whether the browser that the trial began in has died, even if another has taken its place. */
  browserDied(): Promise<boolean>;
  /** Reads the open pages once more and saves whatever is pending. Requests and visits are still recorded. */
  savePages(): Promise<void>;
  /** Saves the pages, and ends the recording. */
  flush(): Promise<void>;
  close(): Promise<void>;
}

function refuseUnenforceable(source: BrowserSource, task: Task): void {
  if (task.allow && source.kind !== 'own' && source.remote)
    throw new HarnessError(
      'task.allow cannot be enforced in a remote browser, which cannot reach the filter on this machine. Run this eval in a local browser.',
    );
  if (source.kind !== 'page') return;
  if (task.allow && !source.filter)
    throw new HarnessError(
      "task.allow needs a filter that is in place before the test's page is made. Add test.use({ proofrun: { guardNetwork: true } }).",
    );
  const option = (['userAgent', 'storageState'] as const).find((key) => task[key] !== undefined);
  if (option)
    throw new HarnessError(
      `task.${option} cannot be changed on the test's own page. Set it with test.use({ ${option} }).`,
    );
}

function throwStorageStateError(state: StorageState, error: unknown): never {
  if (typeof state !== 'string') throw error;
  // A JSON error is not passed on, because it quotes the file and the file holds a sign-in.
  const cause = /JSON/.test(errorMessage(error)) ? 'It is not JSON.' : errorMessage(error).split('\n')[0];
  throw new HarnessError(`task.storageState: cannot start from ${state}. ${cause}`);
}

async function buildStage(source: BrowserSource, options: StageOptions, cleanup: Cleanup): Promise<Stage> {
  const { task, secrets, journal, capabilities, stepPictures = true } = options;
  const log = new StageLog(journal, secrets);
  const allow = task.allow && parseOrigins(task.url, task.allow, 'task.allow');
  const condition = options.under && new ActiveCondition(options.under, { ...options, log, cleanup });
  const flushSteps: (() => Promise<unknown>)[] = [];
  let latestTab: Visits['latestTab'];

  const filter = source.kind === 'page' ? source.filter : allow && (await startFilter(source.proxy));
  if (filter && source.kind !== 'page') cleanup.add(() => filter.close());
  const flushFilter = filter && allow && restrictFilter(filter, allow, log, cleanup);
  const proxy = source.kind === 'page' ? undefined : (filter?.proxy ?? source.proxy);
  // Playwright Test fills in a setting from the project only if its key is absent, so no key may be undefined.
  const { use, prepare }: Inherited = source.kind === 'page' ? {} : source;
  const settings = { ...use, ...(proxy && { proxy }), ...(task.userAgent && { userAgent: task.userAgent }) };

  async function guardAndRecord(context: BrowserContext, downloadFolder?: string): Promise<void> {
    const wholeBrowser = source.kind === 'own';
    await guardNetwork(context, { ...options, allow, condition: condition?.middleware, log, cleanup, wholeBrowser });
    const visits = recordVisits(context, log, cleanup);
    latestTab = () => visits.latestTab();
    if (capabilities.ownLoop) {
      const { onChange, finish } = recordPictures(context, { task, log, visits, stepPictures });
      flushSteps.push(await recordPageText(context, { log, visits, cleanup, onChange, hiddenText: task.hiddenText }));
      flushSteps.push(
        await recordDownloads(context, { log, cleanup, folder: downloadFolder, hiddenText: task.hiddenText }),
      );
      flushSteps.push(finish);
    }
    // The context closes before the guards come off, because a page can send requests as it unloads.
    if (source.kind !== 'page') cleanup.add(() => context.close());
  }

  async function openContext(browser: Browser, storageState: StorageState = task.storageState): Promise<Page> {
    const context = await browser
      .newContext({ ...settings, ...(storageState && { storageState }) })
      .catch((error: unknown) => throwStorageStateError(storageState, error));
    cleanup.add(() => context.close());
    // Guards go on fastest while there is no page. But they come after `prepare`, so that their routes come first.
    await prepare?.(await context.newPage());
    await guardAndRecord(context);
    return context.pages()[0] ?? context.newPage();
  }

  async function openPage(): Promise<Pick<Stage, 'page' | 'cdpUrl' | 'reopen'>> {
    if (source.kind === 'page') {
      await guardAndRecord(source.page.context());
      return { page: source.page };
    }
    if (source.kind === 'context') {
      const reopen = async (state: StorageState): Promise<Page> => {
        const page = await openContext(await source.browser(), state);
        await condition?.start(page.context());
        return page;
      };
      return { page: await openContext(await source.browser()), reopen };
    }
    const { page, cdpUrl, downloadFolder } = await launchOwnBrowser(settings, source, cleanup);
    const context = page.context();
    const { storageState } = task;
    if (storageState !== undefined)
      await context
        .setStorageState(storageState)
        .catch((error: unknown) => throwStorageStateError(storageState, error));
    await guardAndRecord(context, downloadFolder);
    await context.addInitScript(shareBindings);
    return { page, cdpUrl };
  }

  async function savePages(): Promise<void> {
    for (const step of flushSteps.splice(0)) await step();
  }

  const opened = await openPage();
  return {
    ...opened,
    browserName: await describeBrowser(opened.page.context().browser()),
    browserDied: await watchForDeath(opened.page.context().browser(), source.kind === 'own'),
    guards: { reveal: secrets.reveal, redact: secrets.redact, takeRefusals: () => log.takeRefusals() },
    latestTab: () => latestTab(),
    startCondition: async () => condition?.start(opened.page.context()),
    savePages,
    async flush() {
      await savePages();
      flushFilter?.();
      log.close();
    },
    close() {
      log.close();
      return cleanup.run();
    },
  };
}

/** Throws if the task asks for a guard that this source of browsers cannot enforce. */
export async function openStage(source: BrowserSource, options: StageOptions): Promise<Stage> {
  refuseUnenforceable(source, options.task);
  const cleanup = new Cleanup();
  return buildStage(source, options, cleanup).catch(async (error: unknown) => {
    await cleanup.run();
    throw error;
  });
}
