// Reads a list to its end: down a page that scrolls, and on through its pages.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Request, Response } from 'playwright';
import type { DurableTarget } from '../../contract/target.ts';
import { ask, askFrame, type Located } from './ask.ts';
import type { CollectHost } from './host.ts';
import { textOf, type Anchor, type PageRows, type Problem, type RowSource } from './messages.ts';

export const MAX_ROWS = 100_000;
const MAX_PAGES = 1000;
const MAX_LOADS = 250;
/** A page may draw its rows on a timer, which settling cannot see. */
const PAUSES_MS = [100, 300, 600, 1000];

export interface Route {
  source: RowSource;
  next?: DurableTarget;
  scroll: boolean;
  /** The step has a limit that will end an endless list. */
  bounded: boolean;
  /** How many more rows are of use. */
  wanted(): number;
  /** Called on arriving at a later page. Returns why it cannot be read, if so. */
  arrive(): Promise<string | undefined>;
  /** `offset` rows of the same list came before these. */
  take(page: PageRows, url: string, offset: number): void;
}

export interface Journey {
  pages: number;
  /** Why it stopped short. */
  incomplete?: string;
  /** There was no `next` control even on the first page. */
  neverTurned?: boolean;
}

/** Why this page is not one to read, if it is not. */
export async function obstacle(host: CollectHost): Promise<string | undefined> {
  const { wall, httpStatus = 200 } = await host.witness();
  if (wall) return `is a wall (${wall.reason}: ${wall.evidence})`;
  return httpStatus >= 400 ? `answered HTTP ${httpStatus}` : undefined;
}

async function scrollThrough(
  host: CollectHost,
  route: Route,
  { frame, found: first }: Located<PageRows>,
): Promise<string | undefined> {
  let anchor: Anchor | undefined;
  let loadsLeft = route.bounded ? MAX_ROWS : MAX_LOADS;
  let [offset, stalls, gap] = [0, 0, false];
  while (route.wanted() > 0) {
    if (loadsLeft <= 0) return `The list was still growing after ${MAX_LOADS} loads. Give a \`limit\`.`;
    const answer = await askFrame(host, frame, 'scroll', {
      source: route.source,
      anchor,
      wanted: route.wanted(),
      loadsLeft,
    });
    if ('problem' in answer) return `The list went away while it was being scrolled. ${answer.problem}`;
    const { found } = answer;
    route.take(found, frame.url(), offset);
    ({ anchor } = found);
    offset += found.rows.length;
    loadsLeft -= found.loads;
    gap ||= found.gap;
    stalls = found.rows.length > 0 ? Number(found.stalled) : stalls + 1;
    if (stalls >= 3) {
      if (found.promisesMore) return `The list stopped drawing rows after ${offset}, though it has more.`;
      break;
    }
    if (found.stalled) await host.settle();
  }
  await host.witness();
  if (route.wanted() > 0 && first.unread && offset < first.rows.length + first.unread)
    return 'Some rows did not come into sight.';
  return gap ? 'The list jumped while it was being scrolled, so rows may be missing.' : undefined;
}

const linesOf = ({ rows }: PageRows): string[] => rows.map((cells) => JSON.stringify(cells.map(textOf)));

/** The rows once they differ from `previous`, or as they are when patience runs out. */
async function changed(host: CollectHost, source: RowSource, previous: string): Promise<Located<PageRows> | Problem> {
  let page = await ask(host, 'rows', { source });
  for (const pause of PAUSES_MS) {
    if ('found' in page && page.found.rows.length > 0 && linesOf(page.found).join('\n') !== previous) break;
    await sleep(pause);
    await host.settle();
    await host.witness();
    page = await ask(host, 'rows', { source });
  }
  return page;
}

export async function travel(host: CollectHost, route: Route, first: Located<PageRows>): Promise<Journey> {
  const page = host.page();
  const unmet = new Set<Request>();
  const asked = (request: Request): unknown => /^(fetch|xhr)$/.test(request.resourceType()) && unmet.add(request);
  const answered = (response: Response): unknown => response.status() < 400 && unmet.delete(response.request());
  page.on('request', asked).on('response', answered);
  try {
    return await turnPages(host, route, first, unmet);
  } finally {
    page.off('request', asked).off('response', answered);
  }
}

/** `unmet` fills with the page's requests that have failed or have no answer yet. */
async function turnPages(
  host: CollectHost,
  route: Route,
  first: Located<PageRows>,
  unmet: Set<Request>,
): Promise<Journey> {
  const seen = new Map<string, number>();
  let page = first;
  let lines = linesOf(first.found);
  let known = 0;
  for (let pages = 1; ; pages++) {
    const stop = (incomplete: string): Journey => ({ pages, incomplete });
    if (route.scroll && known === 0) {
      const trouble = await scrollThrough(host, route, page);
      if (trouble) return stop(trouble);
    } else route.take({ ...page.found, rows: page.found.rows.slice(known) }, page.frame.url(), known);
    if (!route.next || route.wanted() <= 0) return { pages };
    if (pages === MAX_PAGES) return stop(`It stopped at the cap of ${MAX_PAGES} pages.`);

    seen.set(lines.join('\n'), pages);
    if (route.scroll) {
      const now = await ask(host, 'rows', { source: route.source });
      if ('found' in now) seen.set((lines = linesOf(now.found)).join('\n'), pages);
    }
    unmet.clear();
    const turned = await host.follow(route.next);
    // A list may fit on one page. But if that page has some other way on, `next` is misspelt or the site has changed.
    const other = turned === 'absent' && pages === 1 && (await host.pager());
    if (other) return stop(`There is no ${JSON.stringify(route.next)} for \`next\`. Found instead: ${other}.`);
    if (turned === 'absent') return { pages, neverTurned: pages === 1 };
    const where = (): string => `Page ${pages + 1} (${host.page().url()})`;
    const blocked = turned.failure ? undefined : await obstacle(host);
    if (turned.failure || blocked)
      return stop(blocked ? `${where()} ${blocked}.` : `Page ${pages + 1} did not open: ${turned.message}`);

    const following = await changed(host, route.source, lines.join('\n'));
    if ('problem' in following) return stop(`${where()} does not have the rows. ${following.problem}`);
    const previous = lines;
    [page, lines] = [following, linesOf(following.found)];
    const repeated = seen.get(lines.join('\n'));
    if (repeated === pages) {
      if (unmet.size > 0) return stop(`No new rows came after page ${pages}: a request failed or was not answered.`);
      // The last "Load more" may bring nothing, and then go away. A pager that does so is loading, or has failed.
      if ((await host.follow(route.next)) === 'absent')
        return known > 0 ? { pages } : stop(`The \`next\` control was clicked on page ${pages}, and no new rows came.`);
      return stop(`The \`next\` control is still there on page ${pages}, but brings no new rows.`);
    }
    if (repeated) return stop(`The pages go in a cycle: after page ${pages} came page ${repeated} again.`);
    known =
      lines.length > previous.length && previous.every((line, index) => line === lines[index]) ? previous.length : 0;
    // "Load more" keeps what was skipped on the page too, where it has been counted already.
    if (known > 0) page = { ...page, found: { ...page.found, skipped: { count: 0, examples: [] } } };
    const unreadable = await route.arrive();
    if (unreadable) return stop(`${where()}: ${unreadable}`);
  }
}
