// Playwright's `test`, with the `agent` fixture and the `proofrun` option.
import { test as base, type Browser, type BrowserContext, type TestInfo } from '@playwright/test';
import { HarnessError } from '../../agent/contract/errors.ts';
import { fallbackIdentity, usesPlaybook } from '../run/actor.ts';
import { sharedBrowser, type Browsers } from '../run/browsers.ts';
import { isGuarded, launchOptions as withBrowser } from '../run/chromium.ts';
import { startFilter, type Filter } from '../run/guards/filter.ts';
import { resolveSettings, type Settings } from '../run/settings.ts';
import type { Watching } from '../run/trial.ts';
import { PageAgent, type AgentFixture } from './agent-fixture.ts';
import { waitForOperator } from './timeout.ts';

export interface ProofrunOptions {
  /** Who acts, and how. */
  proofrun: Settings;
}

/** What a trial needs from the test that it runs in. */
export interface TrialSetting {
  settings: Settings;
  browsers: Browsers;
  baseURL?: string;
  watching: Watching;
  /** The test's teardown waits for these, so that an interrupted trial still tidies up. */
  running: Promise<unknown>[];
}

interface TestFixtures extends ProofrunOptions {
  agent: AgentFixture;
  /** @internal */
  _proofrunTrial: TrialSetting;
  /** @internal */
  _proofrunChromium: void;
}

interface WorkerFixtures {
  /** @internal */
  _proofrunBrowsers: Browsers;
}

const filters = new WeakMap<BrowserContext, Filter>();

function checkOneRecorder({ config }: TestInfo): void {
  const all = config.projects.map(({ use }) => resolveSettings((use as Partial<ProofrunOptions>).proofrun));
  const agents = new Set(
    all.filter((settings) => settings.record && !usesPlaybook(settings)).map((each) => fallbackIdentity(each).agent),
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
      // These two fixtures depend on this one, so they are read from the project.
      const { channel, headless = launchOptions.headless } = project.use;
      const ours = browserName === 'chromium' && !connectOptions;
      await use(ours ? withBrowser({ ...launchOptions, headless, ...(channel && { channel }) }) : launchOptions);
    },
    { scope: 'worker', box: true },
  ],

  _proofrunBrowsers: [
    async ({ browser, playwright, browserName, connectOptions, headless, channel, launchOptions }, use) => {
      const type = playwright[browserName];
      const again = (): Promise<Browser> =>
        connectOptions
          ? type.connect(connectOptions.wsEndpoint, connectOptions)
          : type.launch(withBrowser(launchOptions));
      // test.use({ launchOptions }) replaces the fixture above, and its browser then lacks a flag that the guards need.
      const browsers = sharedBrowser(again, connectOptions || isGuarded(launchOptions) ? browser : undefined);
      const choice = { headless, channel, executablePath: launchOptions.executablePath };
      await use({ ...browsers, remote: Boolean(connectOptions), choice });
      await browsers.close();
    },
    { scope: 'worker', box: true },
  ],

  // First among the needs below, so that no other browser is started only to be skipped.
  _proofrunChromium: [
    async ({ browserName }, use, testInfo) => {
      testInfo.skip(browserName !== 'chromium', 'Proofrun drives Chromium only.');
      await use();
    },
    { box: true },
  ],

  _proofrunTrial: [
    async ({ _proofrunChromium, proofrun, _proofrunBrowsers, baseURL, proxy, launchOptions }, use, testInfo) => {
      const settings = resolveSettings(proofrun);
      if (settings.record) checkOneRecorder(testInfo);
      const ending = new AbortController();
      const browsers = { ..._proofrunBrowsers, proxy: proxy ?? launchOptions.proxy };
      const running: Promise<unknown>[] = [];
      await use({
        running,
        settings,
        browsers,
        baseURL,
        watching: { signal: ending.signal, onStart: waitForOperator(testInfo) },
      });
      ending.abort();
      await Promise.allSettled(running);
    },
    { box: true },
  ],

  // A context's proxy is fixed when it is made, so the filter behind `allow` has to be asked for beforehand.
  context: [
    async ({ context, browser, proofrun, proxy, launchOptions }, use) => {
      if (!proofrun.guardNetwork) return use(context);
      const filter = await startFilter(proxy ?? launchOptions.proxy);
      const guarded = await browser.newContext({ proxy: filter.proxy });
      filters.set(guarded, filter);
      await use(guarded);
      await guarded.close();
      return filter.close();
    },
    { scope: 'test', box: true },
  ],

  agent: async ({ _proofrunTrial, page }, use, testInfo) => {
    // The trial must end before its page closes, which is earlier than the fixture above ends.
    const ending = new AbortController();
    const watching = { ..._proofrunTrial.watching, signal: ending.signal };
    const host = {
      kind: 'page',
      page,
      filter: filters.get(page.context()),
      remote: _proofrunTrial.browsers.remote,
    } as const;
    const agent = new PageAgent({ ..._proofrunTrial, watching, testInfo, host });
    await use(agent);
    ending.abort();
    await agent.finish();
  },
});
