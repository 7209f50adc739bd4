// What the planner is shown of a page.
import { createHash } from 'node:crypto';
import type { Page } from 'playwright';
import { HarnessError } from '../contract/errors.ts';
import type { Observation } from '../contract/observation.ts';
import { limitsOf } from '../contract/task.ts';
import { shortened } from '../contract/words.ts';
import { Deadlines, Trouble } from './deadline.ts';
import { fold } from './page/visible.ts';
import { PLACE_MARKS } from './page/marks.ts';
import { Pages } from './paging.ts';
import { readPage, type Reading } from './reading.ts';
import { forPlanner, unforged } from './render.ts';
import { wallOf } from './walls.ts';

export function hashOf(...texts: string[]): string {
  return texts.reduce((hash, text) => hash.update(text).update('\0'), createHash('sha1')).digest('hex');
}

/** Words from the page, for a line of our own. */
export function quotable(text: string, length = 200): string {
  return unforged(shortened(fold(text).trim(), length)).toWellFormed();
}

/** One page of the text, with a last line that says how much has not been shown yet. */
export function pageOfText(pages: Pages, page: number, seen: Set<string>): string {
  if (pages.count === 1) return pages.shown(1);
  seen.add(hashOf(pages.own(page)));
  const all = Array.from({ length: pages.count }, (_, index) => pages.own(index + 1));
  const unread = all.filter((text) => !seen.has(hashOf(text)));
  const characters = unread.reduce((sum, text) => sum + text.length, 0);
  const rest = unread.length > 0 ? `Unread: ${unread.length} of them, ${characters} characters` : 'All have been shown';
  return `${pages.shown(page)}\n\n(Text page ${page} of ${pages.count}. ${rest}. Use read for another page or to find words.)`;
}

export function observationOf(reading: Reading, body: string, facts: string[] = []): Observation {
  const { url, title, httpStatus, scroll, withheld, mediaType, loading } = reading;
  const head = [
    `URL: ${quotable(url, 2000)}`,
    ...(title ? [`Title: ${quotable(title)}`] : []),
    ...((httpStatus ?? 200) >= 400 ? [`HTTP status: ${httpStatus}`] : []),
    `Scroll: ${scroll}`,
    ...(loading ? ['The page has not finished loading.'] : []),
    ...(withheld > 0 ? [`Withheld: ${withheld} characters that a person cannot see.`] : []),
    ...facts,
  ].join('\n');
  const empty = /html|xml|^text/.test(mediaType)
    ? '(The page shows no text.)'
    : `(This is a file of type ${mediaType}. Use download to save it.)`;
  const text = `${head}\n\n${body || empty}`;
  const wall = wallOf(reading);
  return {
    url,
    title: title.toWellFormed(),
    text,
    fingerprint: hashOf(text, reading.text),
    ...(httpStatus && { httpStatus }),
    ...(wall && { wall: { ...wall, evidence: quotable(wall.evidence, 300) } }),
    notices: reading.unreadFrames.map(
      (name) => `The frame "${quotable(name)}" has not finished loading, so it is unread in whole or in part.`,
    ),
  };
}

/** The page as the model would read it: the part that is scrolled to, or with `all` the whole text. */
export async function observe(page: Page, options: { all?: boolean; hiddenText?: boolean } = {}): Promise<Observation> {
  const deadlines = new Deadlines();
  const { readSeconds } = limitsOf({});
  const how = { deadlines, readSeconds, hiddenText: options.hiddenText ?? false, addresses: false, redact: String };
  const reading = await deadlines
    .within('Reading the page', readSeconds, (signal) => readPage(page, how, signal))
    .catch((error: unknown) => {
      throw error instanceof Trouble
        ? new HarnessError(`${error.message} ${page.url()} may be stuck in a script.`)
        : error;
    });
  const text = forPlanner(reading.text);
  if (options.all) return observationOf(reading, text.replace(PLACE_MARKS, ''));
  const pages = new Pages(text);
  return observationOf(reading, pageOfText(pages, pages.scrolledTo, new Set()));
}
