// Playwright's `test`, with the `agent` fixture and the `proofrun` option.
import { test as base } from '@playwright/test';
import type { Browser, BrowserContext, BrowserContextOptions, TestInfo } from '@playwright/test';
import { HarnessError } from '../../agent/contract/errors.ts';
import { actorIdentity, usesPlaybook } from '../actors/choose.ts';
import { chosenOptions, sharedBrowser, type Browsers } from '../stage/process/browsers.ts';
import { hasGuardFlags, launchOptions as withBrowser } from '../stage/process/chromium.ts';
import { startFilter, type Filter } from '../stage/guards/filter.ts';
import { resolveSettings, type Settings } from '../actors/settings.ts';
import type { TrialOptions } from '../trial/run.ts';
import { claimRun, currentRunId, runDir } from '../trial/store/runs.ts';
import { pageAgent, type AgentFixture } from './agent-fixture.ts';
import { keepWorker } from './failure-cost.ts';
import { HookCalls } from './hooks.ts';
import { waitForOperator } from './timeout.ts';

export interface ProofrunOptions {
  /** Who acts, and how. */
  proofrun: Settings;
}

/** What a test gives to the trials that run in it. */
export interface TrialFixture {
  options: TrialOptions;
  /** The test's teardown waits for these, so that an interrupted trial still cleans up. */
  running: Promise<unknown>[];
  hooks: HookCalls;
}

interface TestFixtures extends ProofrunOptions {
  agent: AgentFixture;
  /** @internal */
  _proofrunTrial: TrialFixture;
  /** @internal */
  _proofrunChromium: void;
  /** @internal */
  _proofrunHooks: HookCalls;
  /** @internal */
  _proofrunWorker: void;
  /**
   * Playwright's private fixture with every context option in force. tests/playwright/settings.test.ts covers it.
   * @internal
   */
  _combinedContextOptions: BrowserContextOptions;
}

interface WorkerFixtures {
  /** @internal */
  _proofrunBrowsers: Browsers;
}

const filters = new WeakMap<BrowserContext, Filter>();

function checkOneRecorder({ config }: TestInfo): void {
  const all = config.projects.map(({ use }) => resolveSettings((use as Partial<ProofrunOptions>).proofrun));
  const agents = new Set(
    all.filter((settings) => settings.record && !usesPlaybook(settings)).map((each) => actorIdentity(each).agent),
  );
  if (agents.size > 1)
    throw new HarnessError(
      `Recording is on for ${[...agents].join(' and ')}, which would overwrite each other's playbooks. Set \`record: true\` in one project instead.`,
    );
}

export const test = base.extend<TestFixtures, WorkerFixtures>({
  proofrun: [{}, { option: true }],

  launchOptions: [
    async ({ launchOptions, browserName, connectOptions }, use, { project }) => {
      // The `channel` and `headless` fixtures depend on this one, so their values are read from the project.
      const { channel, headless = launchOptions.headless } = project.use;
      const ours = browserName === 'chromium' && !connectOptions;
      await use(ours ? withBrowser({ ...launchOptions, headless, ...(channel && { channel }) }) : launchOptions);
    },
    { scope: 'worker', box: true },
  ],

  _proofrunBrowsers: [
    async ({ browser, playwright, browserName, connectOptions, headless, channel, launchOptions }, use) => {
      const type = playwright[browserName];
      const restart = (): Promise<Browser> =>
        connectOptions
          ? type.connect(connectOptions.wsEndpoint, connectOptions)
          : type.launch(withBrowser(launchOptions));
      // If a test sets its own `launchOptions`, Playwright's browser may lack the flags that the guards need.
      // Trials then start a separate browser.
      const browsers = sharedBrowser(restart, connectOptions || hasGuardFlags(launchOptions) ? browser : undefined);
      const choice = { ...launchOptions, headless, channel };
      await use({ ...browsers, remote: Boolean(connectOptions), choice });
      await browsers.close();
    },
    { scope: 'worker', box: true },
  ],

  // `_proofrunTrial` asks for this first, so that Firefox or WebKit is not started for a test that will be skipped.
  _proofrunChromium: [
    async ({ browserName }, use, testInfo) => {
      testInfo.skip(browserName !== 'chromium', 'Proofrun drives Chromium only.');
      await use();
    },
    { box: true },
  ],

  // An automatic fixture is set up before the user's own, so it is torn down after them.
  _proofrunWorker: [
    async ({ trace, screenshot }, use, testInfo) => {
      await use();
      keepWorker(testInfo, [trace, screenshot]);
    },
    { auto: true, box: true },
  ],

  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  _proofrunHooks: [({}, use) => use(new HookCalls()), { box: true }],

  _proofrunTrial: [
    async (
      { _proofrunChromium, proofrun, _proofrunBrowsers, _proofrunHooks, _combinedContextOptions },
      use,
      testInfo,
    ) => {
      // The reporter claims the run too, but a project may not use it. A worker's parent is the runner.
      claimRun(process.ppid);
      const settings = resolveSettings(proofrun);
      if (settings.record) checkOneRecorder(testInfo);
      const ending = new AbortController();
      const inherited = chosenOptions(_combinedContextOptions, testInfo.project.use);
      const { baseURL, proxy = _proofrunBrowsers.choice?.proxy } = inherited;
      const browsers = { ..._proofrunBrowsers, use: inherited, proxy };
      const running: Promise<unknown>[] = [];
      const run = { runDir: runDir(currentRunId()), project: testInfo.project.name };
      const supervision = { signal: ending.signal, onStart: waitForOperator(testInfo) };
      await use({ options: { ...run, ...supervision, settings, browsers, baseURL }, running, hooks: _proofrunHooks });
      ending.abort();
      await Promise.allSettled(running);
    },
    { box: true },
  ],

  // `allow` needs a filtering proxy, and a context's proxy cannot be changed later. So a test opts in with `guardNetwork`.
  context: [
    async ({ context, browser, proofrun, proxy, launchOptions, _proofrunHooks }, use) => {
      if (!proofrun.guardNetwork) return use(_proofrunHooks.watchContext(context));
      const filter = await startFilter(proxy ?? launchOptions.proxy);
      const guarded = await browser.newContext({ proxy: filter.proxy });
      filters.set(guarded, filter);
      await use(_proofrunHooks.watchContext(guarded));
      await guarded.close();
      return filter.close();
    },
    { scope: 'test', box: true },
  ],

  page: [({ page, _proofrunHooks }, use) => use(_proofrunHooks.watchPage(page)), { scope: 'test', box: true }],

  agent: async ({ _proofrunTrial: { options, hooks }, page }, use, testInfo) => {
    // The trial must end before its page closes, and the page closes before `_proofrunTrial` is torn down.
    const ending = new AbortController();
    const ownPage = {
      kind: 'page',
      page,
      filter: filters.get(page.context()),
      remote: options.browsers.remote,
    } as const;
    const agent = pageAgent({ ...options, page: ownPage, signal: ending.signal }, hooks, testInfo);
    await use(agent);
    ending.abort();
    await agent.finish();
  },
});
