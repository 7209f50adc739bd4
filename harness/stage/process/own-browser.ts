// Starts a browser for one command agent, with a debugging address and a temporary profile.
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium, type BrowserContextOptions, type Page } from 'playwright';
import { HarnessError, errorMessage } from '../../../agent/contract/errors.ts';
import type { Inherited } from './browsers.ts';
import { launchOptions } from './chromium.ts';
import type { Cleanup } from '../cleanup.ts';
import { runIfKilled } from './reaper.ts';

/**
 * Runs in the page. If the agent uses Playwright too, both connections hear each call of an exposed function, and the
 * one that did not expose it answers with an error. This drops that error, so that the caller gets the real answer.
 * It patches a private part of Playwright, which has no public substitute. tests/stage/browser.test.ts covers it.
 */
export function shareBindings(): void {
  const controller = Reflect.get(window, '__playwright__binding__controller__') as
    { deliverBindingResult?: (answer: { error?: unknown }) => void } | undefined;
  const deliver = controller?.deliverBindingResult?.bind(controller);
  if (!controller || !deliver) return;
  controller.deliverBindingResult = (answer) =>
    answer.error instanceof Error && answer.error.message.endsWith('is not exposed') ? undefined : deliver(answer);
}

/** The error is not passed on, because it may quote the file and the file holds a sign-in. */
function refuseSignIn(): never {
  throw new HarnessError('The Playwright option storageState does not name a sign-in that Playwright saved.');
}

export async function launchOwnBrowser(
  { storageState, ...settings }: BrowserContextOptions,
  { choice, prepare }: Inherited,
  cleanup: Cleanup,
): Promise<{ page: Page; cdpUrl: string; downloadFolder: string }> {
  const dir = await mkdtemp(join(tmpdir(), 'proofrun-browser-'));
  // If this process is killed, the browser exits by itself. The sleep lets it finish writing to its profile first.
  cleanup.add(runIfKilled('sleep 3; rm -rf -- "$1"', dir));
  cleanup.add(() => rm(dir, { recursive: true, force: true, maxRetries: 3 }));

  // Unlike context options, flags also apply to contexts that the agent makes, and they let it resize the window.
  const args = ['--window-size=1280,900', ...(choice?.args ?? []), '--remote-debugging-port=0'];
  if (settings.userAgent) args.push(`--user-agent=${settings.userAgent}`);
  const downloadFolder = join(dir, 'artifacts');
  const context = await chromium
    .launchPersistentContext(join(dir, 'profile'), {
      ...launchOptions({ ...choice, args, handleSIGINT: false, handleSIGTERM: false }),
      viewport: null,
      // These two need a viewport, so Playwright Test must not fill them in from the project.
      deviceScaleFactor: undefined,
      isMobile: undefined,
      ...settings,
      artifactsDir: downloadFolder,
    })
    .catch((error: unknown) => {
      if (error instanceof HarnessError) throw error;
      throw new HarnessError(
        `The agent's browser did not start. Set PROOFRUN_BROWSER to one that does. ${errorMessage(error)}`,
      );
    });
  cleanup.add(() => context.close());
  // Without a listener, Playwright would dismiss each dialog before the agent could answer it.
  context.on('dialog', () => undefined);

  const [port] = (await readFile(join(dir, 'profile', 'DevToolsActivePort'), 'utf8')).split('\n');
  const page = context.pages()[0] ?? (await context.newPage());
  // A persistent context takes no `storageState` option.
  if (storageState) await context.setStorageState(storageState).catch(refuseSignIn);
  await prepare?.(page);
  return { page, cdpUrl: `http://127.0.0.1:${port}`, downloadFolder };
}
