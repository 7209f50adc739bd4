// Reads only the rows that "Load more" has added, finding the earlier ones by their place in the page.
import { textOf, type Answer, type Bookmark, type PageRows } from '../messages.ts';
import type { Listing, RowReader } from './listing.ts';
import { readRevealing } from './reveal.ts';
import { ancestorsOf } from './text-map.ts';
import { isVirtual } from './scroller.ts';

type Row = Listing['rows'][number];

const contentOf = ({ cells }: Row): string => JSON.stringify(cells.map(textOf));

function bookmarkOf(row: Row): Bookmark {
  const path = ancestorsOf(row.element).map((each) => [...(each.parentNode?.children ?? [])].indexOf(each));
  return { path: path.reverse(), content: contentOf(row) };
}

function elementAt({ path }: Bookmark): Element | undefined {
  return path.reduce<ParentNode | undefined>((at, index) => at?.children[index], document) as Element | undefined;
}

function withEnds(listing: Listing, rows = listing.rows): PageRows {
  const [first, last] = [rows[0], rows.at(-1)];
  return { ...listing.toJSON(), ends: first && last && [bookmarkOf(first), bookmarkOf(last)] };
}

/** The rows after those that lay between `ends`, if these are still there. */
function appended(reader: RowReader, ends: [Bookmark, Bookmark]): Answer<PageRows> | undefined {
  const [first, last] = ends.map(elementAt);
  if (!first || !last) return undefined;
  const earlier = new Set<Element>();
  for (const holder of ancestorsOf(last))
    for (let at = holder.previousElementSibling; at; at = at.previousElementSibling) earlier.add(at);
  const answer = reader((row) => row !== first && ancestorsOf(row).some((each) => earlier.has(each)));
  if (!('found' in answer)) return undefined;
  const listing = answer.found;
  const rows = [...listing.rows];
  const known = listing.rows.splice(0, first === last ? 1 : 2);
  const stays = (row: Row | undefined, element: Element, { content }: Bookmark): boolean =>
    row?.element === element && contentOf(row) === content;
  if (!stays(known[0], first, ends[0]) || !stays(known.at(-1), last, ends[1])) return undefined;
  if (listing.rows.length === 0 || listing.faded.length + listing.dim.length > 0) return undefined;
  return { found: { ...withEnds(listing, rows), appended: true }, rank: answer.rank };
}

export async function readRows(reader: RowReader, ends?: [Bookmark, Bookmark]): Promise<Answer<PageRows>> {
  const added = ends && appended(reader, ends);
  if (added) return added;
  const answer = await readRevealing(reader);
  if (!('found' in answer)) return answer;
  return { found: { ...withEnds(answer.found), virtual: isVirtual(answer.found) }, rank: answer.rank };
}
