// A browser for one external agent, with a debugging address and a profile that is thrown away.
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium, type BrowserContextOptions, type LaunchOptions, type Page } from 'playwright';
import { HarnessError, messageOf } from '../../../agent/contract/errors.ts';
import { launchOptions } from '../chromium.ts';
import type { Cleanup } from './cleanup.ts';
import { afterOurDeath } from './reaper.ts';

/** Which browser, as the user's project chose it. */
export type BrowserChoice = Pick<LaunchOptions, 'headless' | 'channel' | 'executablePath'>;

/**
 * Runs in the page. When the agent uses Playwright too, both connections hear every call of an exposed function,
 * and the one that does not own it answers with an error. That answer must not reach the caller.
 */
export function shareBindings(): void {
  const controller = Reflect.get(window, '__playwright__binding__controller__') as
    { deliverBindingResult?: (answer: { error?: unknown }) => void } | undefined;
  const deliver = controller?.deliverBindingResult?.bind(controller);
  if (!controller || !deliver) return;
  controller.deliverBindingResult = (answer) =>
    answer.error instanceof Error && answer.error.message.endsWith('is not exposed') ? undefined : deliver(answer);
}

export async function launchOwn(
  { proxy, userAgent, ...choice }: BrowserChoice & Pick<BrowserContextOptions, 'proxy' | 'userAgent'>,
  cleanup: Cleanup,
): Promise<{ page: Page; cdpUrl: string; downloads: string }> {
  const dir = await mkdtemp(join(tmpdir(), 'proofrun-browser-'));
  // The browser ends by itself when our pipe to it closes, and writes to its profile as it goes.
  cleanup.add(afterOurDeath('sleep 3; rm -rf -- "$1"', dir));
  cleanup.add(() => rm(dir, { recursive: true, force: true, maxRetries: 3 }));

  // Flags hold for the contexts that the agent makes too. The window's size is left for the agent to change.
  const args = [
    '--remote-debugging-port=0',
    '--window-size=1280,900',
    ...(userAgent ? [`--user-agent=${userAgent}`] : []),
  ];
  const context = await chromium
    .launchPersistentContext(join(dir, 'profile'), {
      ...launchOptions({ args, ...choice, handleSIGINT: false, handleSIGTERM: false }),
      ...(proxy && { proxy }),
      ...(userAgent && { userAgent }),
      viewport: null,
      // Playwright Test would fill these in from the project, and they need a viewport.
      deviceScaleFactor: undefined,
      isMobile: undefined,
      artifactsDir: join(dir, 'artifacts'),
    })
    .catch((error: unknown) => {
      if (error instanceof HarnessError) throw error;
      throw new HarnessError(
        `The agent's browser did not start. Set PROOFRUN_BROWSER to one that does. ${messageOf(error)}`,
      );
    });
  cleanup.add(() => context.close());
  // With no listener, Playwright would dismiss dialogs that are the agent's to answer.
  context.on('dialog', () => undefined);

  const [port] = (await readFile(join(dir, 'profile', 'DevToolsActivePort'), 'utf8')).split('\n');
  return {
    page: context.pages()[0] ?? (await context.newPage()),
    cdpUrl: `http://127.0.0.1:${port}`,
    downloads: join(dir, 'artifacts'),
  };
}
