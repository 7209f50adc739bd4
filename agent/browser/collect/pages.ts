// Reads a list to its end, on through its pages.
import { setTimeout as sleep } from 'node:timers/promises';
import { ask, type Located } from './ask.ts';
import { addedTo, isLoading, linesOf, namesSameRows } from './growth.ts';
import type { CollectHost } from './host.ts';
import { SECTION, type PageRows, type Problem } from './messages.ts';
import type { Route } from './route.ts';
import { scrollThrough } from './scrolling.ts';
import { Traffic } from './traffic.ts';

const MAX_PAGES = 1000;
/** A page may draw its rows on a timer, which settling cannot see. */
const PAUSES_MS = [100, 300, 600, 1000];

export interface Journey {
  pages: number;
  /** Why it stopped short. */
  incomplete?: string;
  /** There was no `next` control even on the first page. */
  neverTurned?: boolean;
  /** Another control that may lead on from the last page. */
  onward?: string;
}

/** Why this page is not one to read, if it is not. */
export async function obstacle(host: CollectHost): Promise<string | undefined> {
  const { wall, httpStatus = 200 } = await host.witness();
  if (wall) return `is a wall (${wall.reason}: ${wall.evidence})`;
  return httpStatus >= 400 ? `answered HTTP ${httpStatus}` : undefined;
}

/** The rows once they differ from `previous`, or as they are when patience runs out. */
async function changed(
  host: CollectHost,
  { source }: Route,
  previous: string[],
  traffic: Traffic,
  deadline: number,
): Promise<Located<PageRows> | Problem> {
  const pauses = [...PAUSES_MS];
  for (;;) {
    const page = await ask(host, 'rows', { source });
    const drawn = 'found' in page && page.found.rows.length > 0 && !isLoading(page.found);
    if (drawn && linesOf(page.found).join('\n') !== previous.join('\n')) {
      if (!namesSameRows(previous, page.found) || !(await traffic.progress(deadline))) return page;
    } else if (pauses.length > 0) await sleep(pauses.shift());
    else if (!(await traffic.progress(deadline))) return page;
    await host.settle();
    await host.witness();
  }
}

export async function travel(host: CollectHost, route: Route, first: Located<PageRows>): Promise<Journey> {
  const traffic = new Traffic(host);
  try {
    const journey = await turnPages(host, route, first, traffic);
    // A list that grows in place is saved once it is whole, and not after every load.
    if (journey.pages > 2) await host.witness();
    return journey;
  } finally {
    traffic.close();
  }
}

async function turnPages(
  host: CollectHost,
  route: Route,
  first: Located<PageRows>,
  traffic: Traffic,
): Promise<Journey> {
  const { source } = route;
  // A row's section is known only from the rows above it.
  const resumable = !route.scroll && !('headers' in source && Object.values(source.headers).includes(SECTION));
  const seen = new Map<string, number>();
  let page = first;
  let lines = linesOf(first.found);
  let known = 0;
  let skipped = first.found.skipped.count;
  for (let pages = 1; ; pages++) {
    const stop = (incomplete: string): Journey => ({ pages, incomplete });
    const { found, frame } = page;
    const scrolls = route.scroll || found.virtual;
    if (scrolls && known === 0) {
      const trouble = await scrollThrough(host, route, page, traffic);
      if (trouble) return stop(trouble);
    } else route.take(found, frame.url(), known);
    if (!route.next || route.wanted() <= 0) return { pages };
    if (pages === MAX_PAGES) return stop(`It stopped at the cap of ${MAX_PAGES} pages.`);

    if (known === 0) seen.set(lines.join('\n'), pages);
    if (scrolls) {
      const now = await ask(host, 'rows', { source });
      if ('found' in now) seen.set((lines = linesOf(now.found)).join('\n'), pages);
    }
    traffic.forget(true);
    const deadline = traffic.deadline();
    const turned = await host.follow(route.next);
    // A list may fit on one page. But if that page has some other way on, `next` is misspelt or the site has changed.
    const other = turned === 'absent' ? await host.pager() : undefined;
    if (other && pages === 1)
      return stop(`There is no ${JSON.stringify(route.next)} for \`next\`. Found instead: ${other}.`);
    if (turned === 'absent') return { pages, neverTurned: pages === 1, onward: other };
    if (turned.failure) return stop(`Page ${pages + 1} did not open: ${turned.message}`);

    const added = known > 0 && resumable ? await ask(host, 'rows', { source, ends: found.ends }) : undefined;
    if (added && 'found' in added && added.found.appended && !isLoading(added.found)) {
      [page, known] = [added, lines.length];
      lines = lines.concat(linesOf(added.found));
      skipped += added.found.skipped.count;
      continue;
    }
    const where = (): string => `Page ${pages + 1} (${host.page().url()})`;
    const blocked = await obstacle(host);
    if (blocked) return stop(`${where()} ${blocked}.`);

    const previous = lines;
    seen.set(previous.join('\n'), pages);
    const following = await changed(host, route, previous, traffic, deadline);
    if ('problem' in following) return stop(`${where()} does not have the rows. ${following.problem}`);
    [page, lines] = [following, linesOf(following.found)];
    const repeated = seen.get(lines.join('\n'));
    if (isLoading(page.found)) return stop(`${where()} was still loading.`);
    if (traffic.unmet && (repeated === pages || lines.length === 0))
      return stop(`No new rows came after page ${pages}: a request failed or was not answered.`);
    if (repeated === pages) {
      // The last "Load more" may bring nothing, and then go away. A pager that does so is loading, or has failed.
      if ((await host.follow(route.next)) === 'absent')
        return known > 0 ? { pages } : stop(`The \`next\` control was clicked on page ${pages}, and no new rows came.`);
      return stop(`The \`next\` control is still there on page ${pages}, but brings no new rows.`);
    }
    if (repeated) return stop(`The pages go in a cycle: after page ${pages} came page ${repeated} again.`);
    const rows = addedTo(previous, page.found);
    const { count, examples } = page.found.skipped;
    // "Load more" keeps what was skipped on the page too, where it has been counted already.
    if (rows)
      page = { ...page, found: { ...page.found, rows, skipped: { count: Math.max(0, count - skipped), examples } } };
    [known, skipped] = [rows ? previous.length : 0, count];
    const unreadable = await route.arrive();
    if (unreadable) return stop(`${where()}: ${unreadable}`);
  }
}
