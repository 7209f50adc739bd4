// Builds the observation that the planner is shown from a snapshot of the page.
import { createHash } from 'node:crypto';
import type { Page } from 'playwright';
import { HarnessError } from '../contract/errors.ts';
import { truncate } from '../contract/format.ts';
import type { Observation } from '../contract/observation.ts';
import { taskLimits } from '../contract/task.ts';
import { takeSnapshot, type Snapshot } from './snapshot.ts';
import { TextPages } from '../documents/paging.ts';
import { escapeControlMarks, forPlanner } from '../documents/render.ts';
import { ActionError, Deadlines } from './deadline.ts';
import { PLACE_MARKS } from '../documents/marks.ts';
import { collapseSpace } from './in-page/visible.ts';
import { detectWall } from './walls.ts';

export function hashTexts(...texts: string[]): string {
  return texts.reduce((hash, text) => hash.update(text).update('\0'), createHash('sha1')).digest('hex');
}

/** Makes text from the page safe to put in one of our messages: one short line that cannot imitate a control. */
export function quotePageText(text: string, length = 200): string {
  return escapeControlMarks(truncate(collapseSpace(text).trim(), length)).toWellFormed();
}

/** Returns one page of the text and says how much is still unread. Adds the page's hash to `shownHashes`. */
export function showTextPage(pages: TextPages, page: number, shownHashes: Set<string>): string {
  if (pages.count === 1) return pages.withContext(1);
  shownHashes.add(hashTexts(pages.body(page)));
  const all = Array.from({ length: pages.count }, (_, index) => pages.body(index + 1));
  const unread = all.filter((text) => !shownHashes.has(hashTexts(text)));
  const characters = unread.reduce((sum, text) => sum + text.length, 0);
  const rest = unread.length > 0 ? `Unread: ${unread.length} of them, ${characters} characters` : 'All have been shown';
  return `${pages.withContext(page)}\n\n(Text page ${page} of ${pages.count}. ${rest}. Use read for another page or to find words.)`;
}

export function buildObservation(snapshot: Snapshot, body: string, extraLines: string[] = []): Observation {
  const { url, title, httpStatus, scroll, withheld, mediaType, loading } = snapshot;
  const head = [`URL: ${quotePageText(url, 2000)}`];
  if (title) head.push(`Title: ${quotePageText(title)}`);
  if (httpStatus && httpStatus >= 400) head.push(`HTTP status: ${httpStatus}`);
  head.push(`Scroll: ${scroll}`);
  if (loading) head.push('The page has not finished loading.');
  if (withheld > 0) head.push(`Withheld: ${withheld} characters that a person cannot see.`);
  const noText = /html|xml|^text/.test(mediaType)
    ? '(The page shows no text.)'
    : `(This is a file of type ${mediaType}. Use download to save it.)`;
  const text = `${[...head, ...extraLines].join('\n')}\n\n${body || noText}`;
  const wall = detectWall(snapshot);
  return {
    url,
    title: title.toWellFormed(),
    text,
    fingerprint: hashTexts(text, snapshot.markup),
    ...(httpStatus && { httpStatus }),
    ...(wall && { wall: { ...wall, evidence: quotePageText(wall.evidence, 300) } }),
    notices: snapshot.unreadFrames.map(
      (name) => `The frame "${quotePageText(name)}" has not finished loading, so it is unread in whole or in part.`,
    ),
  };
}

/** Returns the page as the model would read it: the part that is scrolled to, or with `all` the whole text. */
export async function observe(page: Page, options: { all?: boolean; hiddenText?: boolean } = {}): Promise<Observation> {
  const deadlines = new Deadlines();
  const { readSeconds } = taskLimits({});
  const settings = { deadlines, readSeconds, hiddenText: !!options.hiddenText, addresses: false, redact: String };
  const snapshot = await deadlines
    .within('Reading the page', readSeconds, (signal) => takeSnapshot(page, settings, signal))
    .catch((error: unknown) => {
      if (!(error instanceof ActionError)) throw error;
      throw new HarnessError(`${error.message} ${page.url()} may be stuck in a script.`);
    });
  const text = forPlanner(snapshot.document);
  if (options.all) return buildObservation(snapshot, text.replace(PLACE_MARKS, ''));
  const pages = new TextPages(text);
  return buildObservation(snapshot, showTextPage(pages, pages.scrolledTo, new Set()));
}
