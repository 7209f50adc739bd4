// Reads the rows that a page shows only once they are scrolled to.
import { forgetLooks, lookOf } from '../../page/look.ts';
import { LEAST_OPACITY } from '../../page/visible.ts';
import type { Answer } from '../messages.ts';
import type { Listing, RowReader } from './listing.ts';
import { nextFrame } from './scroll.ts';
import { ancestorsOf } from './text-map.ts';

const LONGEST_MS = 8000;
const PATIENCE_MS = 700;

/** It has text and takes up room, but is transparent or invisible. */
export function isFaded(row: Element): boolean {
  if (!row.textContent.trim() || row.getBoundingClientRect().height < 2) return false;
  const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  while (walker.nextNode() && !walker.currentNode.textContent?.trim());
  const { opacity, style } = lookOf(walker.currentNode.parentElement ?? row);
  return opacity < LEAST_OPACITY || style.visibility === 'hidden';
}

async function fadesIn(row: Element): Promise<void> {
  row.scrollIntoView({ block: 'center', behavior: 'instant' });
  const started = performance.now();
  for (let frames = 0; frames < 6 || performance.now() - started < PATIENCE_MS; frames++) {
    await nextFrame();
    forgetLooks();
    if (!isFaded(row)) return;
  }
}

/** Each row is read while it is in view, since some pages hide it again. */
export async function readRevealing(reader: RowReader): Promise<Answer<Listing>> {
  const answer = reader();
  if (!('found' in answer) || answer.found.faded.length === 0) return answer;
  const listing = answer.found;
  const waiting = new Set(listing.faded);
  const places = ancestorsOf(listing.container).map((box) => ({ box, top: box.scrollTop, left: box.scrollLeft }));
  const started = performance.now();
  for (const row of listing.faded) {
    if (performance.now() - started > LONGEST_MS) break;
    if (!waiting.has(row)) continue;
    await fadesIn(row);
    const now = reader((each) => !waiting.has(each));
    if (!('found' in now)) continue;
    const [rows, skipped] = [now.found.rows, now.found.skipped];
    listing.rows.push(...rows);
    listing.skipped.push(...skipped);
    for (const { element } of [...rows, ...skipped]) waiting.delete(element);
  }
  const late = performance.now() - started > LONGEST_MS;
  for (const { box, top, left } of places) box.scrollTo({ top, left, behavior: 'instant' });

  const revealed = waiting.size < listing.faded.length;
  if (revealed)
    listing.rows.sort(({ element: a }, { element: b }) =>
      a === b ? 0 : a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1,
    );
  for (const row of waiting) listing.skip(row, 'withheld: it is not visible', '…');
  // Where no row comes into sight, however long it is looked at, the page is hiding them and nothing is lacking.
  if (revealed || late || listing.rows.length === 0) listing.unread = waiting.size;
  return answer;
}
