// Reads the rows that a page shows only once they are scrolled to.
import { forgetLooks, lookOf } from '../../page/look.ts';
import { LEAST_OPACITY } from '../../page/visible.ts';
import { textOf, type Answer } from '../messages.ts';
import { UNSEEN_FIELDS, type Listing, type RowReader } from './listing.ts';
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

/** Scrolls to the element, and waits a while for `shows`. */
async function fadesIn(element: Element, shows: () => boolean): Promise<boolean> {
  element.scrollIntoView({ block: 'center', behavior: 'instant' });
  const started = performance.now();
  for (let frames = 0; frames < 6 || performance.now() - started < PATIENCE_MS; frames++) {
    await nextFrame();
    forgetLooks();
    if (shows()) return true;
  }
  return false;
}

/** Fills in the fields that fade in after their row. Returns how many rows still lack some, on a page where they do. */
async function revealFields(reader: RowReader, listing: Listing, dim: Element[], deadline: number): Promise<number> {
  const rows = new Map(listing.rows.map((row) => [row.element, row]));
  let [revealed, failed] = [0, 0];
  for (const element of dim) {
    // What shows only under the pointer never fades in, and is not worth a wait in every row.
    if (performance.now() > deadline || (revealed === 0 && failed === 2)) break;
    const shows = (): boolean => {
      const now = reader((each) => each !== element);
      const [row, fresh] = [rows.get(element), 'found' in now ? now.found.rows[0] : undefined];
      if (row && fresh) row.cells = row.cells.map((cell, at) => (textOf(cell) ? cell : (fresh.cells[at] ?? '')));
      return 'found' in now && now.found.dim.length === 0;
    };
    const last = [...element.querySelectorAll('*')].findLast((each) => !each.firstElementChild && isFaded(each));
    if (await fadesIn(last ?? element, shows)) revealed++;
    else failed++;
  }
  if (revealed < dim.length) listing.doubts.push(UNSEEN_FIELDS);
  return revealed > 0 ? dim.length - revealed : 0;
}

/** Each row is read while it is in view, since some pages hide it again. */
export async function readRevealing(reader: RowReader): Promise<Answer<Listing>> {
  const answer = reader();
  if (!('found' in answer) || answer.found.faded.length + answer.found.dim.length === 0) return answer;
  const listing = answer.found;
  const waiting = new Set(listing.faded);
  const places = ancestorsOf(listing.container).map((box) => ({ box, top: box.scrollTop, left: box.scrollLeft }));
  const started = performance.now();
  for (const row of listing.faded) {
    if (performance.now() - started > LONGEST_MS) break;
    if (!waiting.has(row)) continue;
    await fadesIn(row, () => !isFaded(row));
    const now = reader((each) => !waiting.has(each));
    if (!('found' in now)) continue;
    const [rows, skipped] = [now.found.rows, now.found.skipped];
    listing.rows.push(...rows);
    listing.dim.push(...now.found.dim);
    listing.skipped.push(...skipped);
    for (const { element } of [...rows, ...skipped]) waiting.delete(element);
  }
  const late = performance.now() - started > LONGEST_MS;
  const lacking = await revealFields(reader, listing, listing.dim, started + LONGEST_MS);
  for (const { box, top, left } of places) box.scrollTo({ top, left, behavior: 'instant' });

  const revealed = waiting.size < listing.faded.length;
  if (revealed)
    listing.rows.sort(({ element: a }, { element: b }) =>
      a === b ? 0 : a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1,
    );
  for (const row of waiting) listing.skip(row, 'withheld: it is not visible', '…');
  // Where no row comes into sight, however long it is looked at, the page is hiding them and nothing is lacking.
  if (revealed || late || listing.rows.length === 0) listing.unread = waiting.size;
  if (lacking > 0) listing.unread = (listing.unread ?? 0) + lacking;
  return answer;
}
