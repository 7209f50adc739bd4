// Saves the text of everything that a self-driving agent was shown, so that its stated values can be looked for.
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { BrowserContext, Frame, Page } from 'playwright';
import { orGiveUp, type Cleanup } from './cleanup.ts';
import type { Ledger } from './ledger.ts';
import { isWeb } from './origins.ts';
import type { Witness } from './witness.ts';

const SETTLE_MS = 500;
const LAST_LOOK_MS = 3000;
/** After this many versions of one address, only lines that are new are kept. */
const MAX_VERSIONS = 20;
const MAX_CHARACTERS = 100_000_000;

interface Shown {
  seen: Set<string>;
  versions: number;
  /** The latest version, which waits a moment in case a fuller one follows. */
  waiting?: string[];
  later: string[];
  httpStatus?: number;
}

interface Watching {
  ledger: Ledger;
  witness: Witness;
  cleanup: Cleanup;
  onChange(page: Page): void;
}

/** A frame with no address of its own is part of its parent. */
function addressOf(frame: Frame | null): string | undefined {
  return frame === null ? undefined : isWeb(frame.url()) ? frame.url() : addressOf(frame.parentFrame());
}

/** Returns the function that takes a last look and saves what is waiting. */
export async function watchText(context: BrowserContext, watching: Watching): Promise<() => Promise<void>> {
  const { ledger, witness, cleanup } = watching;
  const pages = new Map<string, Shown>();
  let characters = 0;
  let timer: NodeJS.Timeout | undefined;

  function save(url: string, { httpStatus }: Shown, lines: string[] = []): void {
    if (lines.length > 0)
      ledger.save({
        kind: 'page-text',
        name: 'page.txt',
        mediaType: 'text/plain',
        url,
        httpStatus,
        body: lines.join('\n'),
      });
  }
  function saveWaiting(url: string, shown: Shown): void {
    if (shown.waiting) shown.versions++;
    save(url, shown, shown.waiting);
    shown.waiting = undefined;
  }
  function saveAllWaiting(): void {
    clearTimeout(timer);
    timer = undefined;
    for (const [url, shown] of pages) saveWaiting(url, shown);
  }
  function take(frame: Frame, url: string, text: string): void {
    const shown = pages.get(url) ?? { seen: new Set(), versions: 0, later: [] };
    pages.set(url, shown);
    const lines = text.split('\n');
    const fresh = lines.filter((line) => !shown.seen.has(line));
    if (fresh.length === 0) return;
    const present = new Set(lines);
    if (shown.waiting?.some((line) => !present.has(line))) saveWaiting(url, shown);
    const whole = shown.versions < MAX_VERSIONS;
    characters += whole ? text.length : fresh.join('\n').length;
    if (characters > MAX_CHARACTERS) return ledger.warn(`Page text beyond ${MAX_CHARACTERS} characters was not saved.`);
    for (const line of fresh) shown.seen.add(line);
    if (whole) shown.waiting = lines;
    else for (const line of fresh) shown.later.push(line);
    shown.httpStatus = witness.statusOf(url) ?? shown.httpStatus;
    timer ??= setTimeout(saveAllWaiting, SETTLE_MS);
    if (whole) watching.onChange(frame.page());
  }

  const binding = `__proofrun${randomUUID().slice(0, 8)}`;
  const bundle = readFileSync(new URL('./page-text.bundle.js', import.meta.url), 'utf8');
  const script = `((BINDING) => { ${bundle} })(${JSON.stringify(binding)})`;
  const added = await Promise.all([
    context.exposeBinding(binding, ({ frame }, own: unknown, text: unknown) => {
      const url = typeof own === 'string' && isWeb(own) ? own : addressOf(frame);
      if (url !== undefined && typeof text === 'string') take(frame, url, text);
    }),
    context.addInitScript(script),
  ]);
  cleanup.add(() => clearTimeout(timer));
  cleanup.add(() => Promise.all(added.map((each) => each.dispose())));

  const inEveryFrame = (source: string): Promise<unknown> => {
    const frames = context.pages().flatMap((page) => page.frames().filter((frame) => frame.url() !== ''));
    return orGiveUp(Promise.allSettled(frames.map((frame) => frame.evaluate(source))), LAST_LOOK_MS);
  };
  await inEveryFrame(script);
  return async () => {
    await inEveryFrame(`dispatchEvent(new Event('${binding}:read'))`);
    saveAllWaiting();
    for (const [url, shown] of pages) save(url, shown, shown.later.splice(0));
  };
}
