// Reads the rows that a list has now, including rows that fade in when they are scrolled into view.
import { cellText, rowSignature, type Bookmark, type PageReply, type PageRows } from '../../../extract/messages.ts';
import { forgetLayouts } from '../layout.ts';
import { isFaded, parentOf, selfAndAncestors } from './content.ts';
import { findPager } from './pager.ts';
import { HIDDEN_FIELDS_WARNING, nextFrame, type ListRow, type RowList, type RowReader } from './row-list.ts';
import { isVirtual } from './virtual.ts';

const MAX_REVEAL_MS = 8000;
const WAIT_MS = 700;

/** Scrolls to the element, and waits a short while for `shows` to return true. */
async function fadesIn(element: Element, shows: () => boolean): Promise<boolean> {
  element.scrollIntoView({ block: 'center', behavior: 'instant' });
  const started = performance.now();
  for (let frames = 0; frames < 6 || performance.now() - started < WAIT_MS; frames++) {
    await nextFrame();
    forgetLayouts();
    if (shows()) return true;
  }
  return false;
}

/** Fills in the fields that fade in after their row. Returns how many rows still lack one, or 0 if none faded in. */
async function revealFields(reader: RowReader, rowList: RowList, deadline: number): Promise<number> {
  const { partlyHiddenRows } = rowList;
  const rows = new Map(rowList.rows.map((row) => [row.element, row]));
  let revealed = 0;
  let failed = 0;
  for (const element of partlyHiddenRows) {
    // Text that appears only on hover never fades in, so the search ends if the first two rows both fail.
    if (performance.now() > deadline || (revealed === 0 && failed === 2)) break;
    const shows = (): boolean => {
      const now = reader((each) => each !== element);
      const row = rows.get(element);
      const fresh = 'found' in now ? now.found.rows[0] : undefined;
      if (row && fresh) row.cells = row.cells.map((cell, at) => (cellText(cell) ? cell : (fresh.cells[at] ?? '')));
      return 'found' in now && now.found.partlyHiddenRows.length === 0;
    };
    const last = [...element.querySelectorAll('*')].findLast((each) => !each.firstElementChild && isFaded(each));
    if (await fadesIn(last ?? element, shows)) revealed++;
    else failed++;
  }
  if (revealed < partlyHiddenRows.length) rowList.warnings.push(HIDDEN_FIELDS_WARNING);
  return revealed > 0 ? partlyHiddenRows.length - revealed : 0;
}

function inDocumentOrder({ element: a }: ListRow, { element: b }: ListRow): number {
  if (a === b) return 0;
  return a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;
}

/** Scrolls to each invisible row and reads it while it is in view, because some pages hide it again afterwards. */
async function readRevealing(reader: RowReader): Promise<PageReply<RowList>> {
  const reply = reader();
  if (!('found' in reply) || reply.found.hiddenRows.length + reply.found.partlyHiddenRows.length === 0) return reply;
  const rowList = reply.found;
  const waiting = new Set(rowList.hiddenRows);
  const scrollPositions = selfAndAncestors(rowList.container).map(
    (box) => [box, box.scrollTop, box.scrollLeft] as const,
  );
  const started = performance.now();
  for (const row of rowList.hiddenRows) {
    if (performance.now() - started > MAX_REVEAL_MS) break;
    if (!waiting.has(row)) continue;
    await fadesIn(row, () => !isFaded(row));
    const now = reader((each) => !waiting.has(each));
    if (!('found' in now)) continue;
    const { rows, skipped } = now.found;
    rowList.rows.push(...rows);
    rowList.partlyHiddenRows.push(...now.found.partlyHiddenRows);
    rowList.skipped.push(...skipped);
    for (const { element } of [...rows, ...skipped]) waiting.delete(element);
  }
  const late = performance.now() - started > MAX_REVEAL_MS;
  const lacking = await revealFields(reader, rowList, started + MAX_REVEAL_MS);
  for (const [box, top, left] of scrollPositions) box.scrollTo({ top, left, behavior: 'instant' });

  const revealed = waiting.size < rowList.hiddenRows.length;
  if (revealed) rowList.rows.sort(inDocumentOrder);
  for (const row of waiting) rowList.skip(row, 'withheld: it is not visible', '…');
  // If no row ever fades in, the page hides those rows on purpose, and they do not count as unread.
  if (revealed || late || rowList.rows.length === 0) rowList.unread = waiting.size;
  if (lacking > 0) rowList.unread = (rowList.unread ?? 0) + lacking;
  return reply;
}

function toBookmark(row: ListRow): Bookmark {
  const path = selfAndAncestors(row.element).map((each) => [...(each.parentNode?.children ?? [])].indexOf(each));
  return { path: path.reverse(), content: rowSignature(row.cells) };
}

function elementAt({ path }: Bookmark): Element | undefined {
  return path.reduce<ParentNode | undefined>((at, index) => at?.children[index], document) as Element | undefined;
}

function withEnds(rowList: RowList, rows = rowList.rows): PageRows {
  const first = rows[0];
  const last = rows.at(-1);
  return { ...rowList.toJSON(), ends: first && last && [toBookmark(first), toBookmark(last)] };
}

/** Reads only the rows that "Load more" has added. Returns nothing if the bookmarked rows have moved or changed. */
function readAppended(reader: RowReader, ends: [Bookmark, Bookmark]): PageReply<PageRows> | undefined {
  const [first, last] = ends.map(elementAt);
  if (!first || !last) return undefined;
  const earlier = new Set<Element>();
  for (const holder of selfAndAncestors(last))
    for (let at = holder.previousElementSibling; at; at = at.previousElementSibling) earlier.add(at);
  const isEarlier = (at?: Element): boolean => !!at && (earlier.has(at) || isEarlier(parentOf(at)));
  const reply = reader((row) => row !== first && isEarlier(row));
  if (!('found' in reply)) return undefined;
  const rowList = reply.found;
  const rows = [...rowList.rows];
  const known = rowList.rows.splice(0, first === last ? 1 : 2);
  const isUnchanged = (row: ListRow | undefined, element: Element, { content }: Bookmark): boolean =>
    row?.element === element && rowSignature(row.cells) === content;
  if (!isUnchanged(known[0], first, ends[0]) || !isUnchanged(known.at(-1), last, ends[1])) return undefined;
  if (rowList.rows.length === 0 || rowList.hiddenRows.length + rowList.partlyHiddenRows.length > 0) return undefined;
  return { found: { ...withEnds(rowList, rows), appended: true }, rank: reply.rank };
}

export async function readRows(reader: RowReader, ends?: [Bookmark, Bookmark]): Promise<PageReply<PageRows>> {
  const added = ends && readAppended(reader, ends);
  if (added) return added;
  const reply = await readRevealing(reader);
  if (!('found' in reply)) return reply;
  return {
    found: { ...withEnds(reply.found), virtual: isVirtual(reply.found), pager: findPager(reply.found) },
    rank: reply.rank,
  };
}
