// Saves the text of every page that an agent with its own loop was shown, so that its stated values can be verified.
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { BrowserContext, Frame, Page } from 'playwright';
import { withTimeout, type Cleanup } from '../cleanup.ts';
import type { StageLog } from './log.ts';
import { isWeb } from '../origins.ts';
import type { Visits } from './visits.ts';

const SAVE_DELAY_MS = 500;
const READ_TIMEOUT_MS = 3000;
/** After this many versions of one address, only lines that are new are kept. */
const MAX_VERSIONS = 20;
const MAX_CHARACTERS = 100_000_000;

/** What has been shown at one address. */
interface PageHistory {
  seenLines: Set<string>;
  versions: number;
  /** The latest version's lines. They are saved after a short delay, in case a fuller version follows. */
  unsaved?: string[];
  /** The new lines that came after MAX_VERSIONS. They are saved together at the end. */
  overflow: string[];
  httpStatus?: number;
}

interface WatchOptions {
  log: StageLog;
  visits: Visits;
  cleanup: Cleanup;
  /** The task's `hiddenText`: whether text that a person cannot see is saved too. */
  hiddenText?: boolean;
  onChange(page: Page): void;
}

/** A frame with no web address of its own, such as about:srcdoc, takes its parent's. */
function webAddress(frame: Frame | null): string | undefined {
  if (frame === null) return undefined;
  return isWeb(frame.url()) ? frame.url() : webAddress(frame.parentFrame());
}

/** Starts recording. Returns a function that reads every frame one last time and saves all that is unsaved. */
export async function recordPageText(context: BrowserContext, options: WatchOptions): Promise<() => Promise<void>> {
  const { log, visits, cleanup, hiddenText = false } = options;
  const pages = new Map<string, PageHistory>();
  let characters = 0;
  let timer: NodeJS.Timeout | undefined;

  function save(url: string, { httpStatus }: PageHistory, lines: string[] = []): void {
    if (lines.length === 0) return;
    const body = lines.join('\n');
    log.save({ kind: 'page-text', name: 'page.txt', mediaType: 'text/plain', url, httpStatus, body });
  }
  function saveVersion(url: string, history: PageHistory): void {
    if (history.unsaved) history.versions++;
    save(url, history, history.unsaved);
    history.unsaved = undefined;
  }
  function saveAllVersions(): void {
    clearTimeout(timer);
    timer = undefined;
    for (const [url, history] of pages) saveVersion(url, history);
  }
  function receive(frame: Frame, url: string, text: string): void {
    const history = pages.get(url) ?? { seenLines: new Set(), versions: 0, overflow: [] };
    pages.set(url, history);
    const lines = text.split('\n');
    const newLines = lines.filter((line) => !history.seenLines.has(line));
    if (newLines.length === 0) return;
    const present = new Set(lines);
    // The unsaved version may be replaced only by one that still has all its lines.
    if (history.unsaved?.some((line) => !present.has(line))) saveVersion(url, history);
    const keepsWhole = history.versions < MAX_VERSIONS;
    characters += keepsWhole ? text.length : newLines.join('\n').length;
    if (characters > MAX_CHARACTERS) return log.warn(`Page text beyond ${MAX_CHARACTERS} characters was not saved.`);
    for (const line of newLines) history.seenLines.add(line);
    if (keepsWhole) history.unsaved = lines;
    else for (const line of newLines) history.overflow.push(line);
    history.httpStatus = visits.statusOf(url) ?? history.httpStatus;
    timer ??= setTimeout(saveAllVersions, SAVE_DELAY_MS);
    if (keepsWhole) options.onChange(frame.page());
  }

  const binding = `__proofrun${randomUUID().slice(0, 8)}`;
  const bundle = readFileSync(new URL('./page-text.bundle.js', import.meta.url), 'utf8');
  const script = `((BINDING, HIDDEN_TEXT) => { ${bundle} })(${JSON.stringify(binding)}, ${hiddenText})`;
  const added = await Promise.all([
    context.exposeBinding(binding, ({ frame }, reportedUrl: unknown, text: unknown, problem: unknown) => {
      const url = typeof reportedUrl === 'string' && isWeb(reportedUrl) ? reportedUrl : webAddress(frame);
      if (typeof problem === 'string') log.warn(`A page's text could not be saved. ${problem.slice(0, 200)}`);
      else if (url !== undefined && typeof text === 'string') receive(frame, url, text);
    }),
    context.addInitScript(script),
  ]);
  cleanup.add(() => clearTimeout(timer));
  cleanup.add(() => Promise.all(added.map((each) => each.dispose())));

  const inEveryFrame = (source: string): Promise<unknown> => {
    const frames = context.pages().flatMap((page) => page.frames().filter((frame) => frame.url() !== ''));
    return withTimeout(Promise.allSettled(frames.map((frame) => frame.evaluate(source))), READ_TIMEOUT_MS);
  };
  await inEveryFrame(script);
  return async () => {
    await inEveryFrame(`dispatchEvent(new Event('${binding}:read'))`);
    saveAllVersions();
    for (const [url, history] of pages) save(url, history, history.overflow.splice(0));
  };
}
