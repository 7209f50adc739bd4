// Reads a list to its end by scrolling it and by clicking its `next` control, which turns the page or adds rows.
import { setTimeout as sleep } from 'node:timers/promises';
import { describeTarget } from '../../browser/locate.ts';
import { Traffic } from '../../browser/traffic.ts';
import type { ActResult, Miss } from '../../contract/observation.ts';
import type { DurableTarget } from '../../contract/target.ts';
import { SECTION, type Anchor, type PageRows, type RowSource } from '../../extract/messages.ts';
import {
  findAddedRows,
  furtherPages,
  hasSameRowNames,
  isLoading,
  NEXT_PAGE_WORDS,
  rowSignatures,
} from '../../extract/paging.ts';
import type { CollectHost } from '../collect-host.ts';
import { askAllFrames, askFrame, type FoundInFrame } from './ask.ts';
import { MAX_ROWS } from './batch.ts';

const MAX_PAGES = 1000;
const MAX_LOADS = 250;
/** A page may draw its rows on a timer, which settling cannot detect. These are the pauses between further looks. */
const PAUSES_MS = [100, 300, 600, 1000];

/** What a step asks of the code that scrolls and pages through a list. */
interface ListRequest {
  source: RowSource;
  next?: DurableTarget;
  /** The number that the list's pager gives to the page on which the step starts. */
  firstPage: number;
  /** The most pages that the step asks for. */
  pages?: number;
  scroll: boolean;
  /** True if the step has a `limit`, which will end an endless list. */
  isLimited: boolean;
  /** Returns how many more rows are worth reading. */
  wanted(): number;
  /** Reads the step's facts on a newly opened page. Returns the errors, or an empty string. */
  readFacts(): Promise<string>;
  /** Receives rows as they are read. `offset` is the number of rows of the same list that came before them. */
  onRows(page: PageRows, url: string, offset: number): void;
}

/** How paging ended. `incomplete` says why it stopped early, and `note` says what looks odd about a normal end. */
interface PagingEnd {
  incomplete?: string;
  note?: string;
  miss?: Miss;
}

interface Paging {
  readonly host: CollectHost;
  readonly request: ListRequest;
  readonly traffic: Traffic;
  /** The page number at which each set of rows was seen. It reveals a pager that goes in a cycle. */
  readonly seen: Map<string, number>;
  /** True if `next` is a page number, and so stands for the successor of each page. */
  readonly isNumbered: boolean;
  pageNumber: number;
  /** The rows to take next. */
  page: FoundInFrame<PageRows>;
  /** The signatures of all rows now on the page, including those that were taken before "Load more". */
  signatures: string[];
  /** How many of the rows now on the page were taken before "Load more". */
  alreadyTaken: number;
  /** How many skipped rows on the page have been reported. */
  skipped: number;
  /** True if rows were read that came after the page was last saved as evidence. */
  hasUnsavedRows?: boolean;
}

/** Saves the page as evidence. Says why it cannot be read if it is a wall or an HTTP error. */
export async function whyUnreadable(host: CollectHost): Promise<string | undefined> {
  const { wall, httpStatus = 200 } = await host.saveEvidence();
  if (wall) return `is a wall (${wall.reason}: ${wall.evidence})`;
  return httpStatus >= 400 ? `answered HTTP ${httpStatus}` : undefined;
}

/** Reads the rows again until they differ from the previous page's, or until there is nothing left to wait for. */
async function waitForNewRows({ host, request, traffic, signatures }: Paging, deadline: number) {
  const pauses = [...PAUSES_MS];
  for (;;) {
    const page = await askAllFrames(host, 'rows', { source: request.source });
    const isDrawn = 'found' in page && page.found.rows.length > 0 && !isLoading(page.found);
    if (isDrawn && rowSignatures(page.found).join('\n') !== signatures.join('\n')) {
      if (!hasSameRowNames(signatures, page.found) || !(await traffic.waitForProgress(deadline))) return page;
    } else if (pauses.length > 0) await sleep(pauses.shift());
    else if (!(await traffic.waitForProgress(deadline))) return page;
    await host.settle();
    await host.saveEvidence();
  }
}

/** Reads a virtualised or endless list from its top to its end. Returns the reason if rows may be missing. */
async function scrollThrough({ host, request, page, traffic }: Paging): Promise<string | undefined> {
  const { frame, found: first } = page;
  let anchor: Anchor | undefined;
  let loadsLeft = request.isLimited ? MAX_ROWS : MAX_LOADS;
  let offset = 0;
  let stalls = 0;
  let gap = false;
  let deadline = traffic.deadline();
  traffic.forget(true);
  while (request.wanted() > 0) {
    if (loadsLeft <= 0) return `The list was still growing after ${MAX_LOADS} loads. Give a \`limit\`.`;
    if (stalls === 0) traffic.forget();
    const turn = { source: request.source, anchor, wanted: request.wanted(), loadsLeft };
    const reply = await askFrame(host, frame, 'scroll', turn);
    if ('problem' in reply) return `The list went away while it was being scrolled. ${reply.problem}`;
    const { found } = reply;
    request.onRows(found, frame.url(), offset);
    // Rows came after all, so any request that failed during the stall was not the one that loads them.
    if (stalls > 0 && found.rows.length > 0 && !found.stalled) traffic.forget();
    anchor = found.anchor;
    offset += found.rows.length;
    loadsLeft -= found.loads;
    gap ||= found.gap;
    stalls = found.rows.length > 0 ? Number(found.stalled) : stalls + 1;
    if (found.rows.length > 0) deadline = traffic.deadline();
    if (stalls >= 3 && !(await traffic.waitForProgress(deadline))) {
      if (found.expectsMore) return `The list stopped drawing rows after ${offset}, though it has more.`;
      if (traffic.hasFailureAt(frame.url()))
        return `No new rows came after ${offset}: a request failed or was not answered.`;
      break;
    }
    if (found.stalled) await host.settle();
  }
  await host.saveEvidence();
  if (request.wanted() > 0 && first.unread && offset < first.rows.length + first.unread)
    return 'Some rows did not come into sight.';
  return gap ? 'The list jumped while it was being scrolled, so rows may be missing.' : undefined;
}

/** Passes this page's rows to `onRows`. Returns undefined to go on, or a `PagingEnd` if paging must stop. */
async function takeRows(paging: Paging): Promise<PagingEnd | undefined> {
  const { host, request, page, alreadyTaken, pageNumber, seen } = paging;
  const scrolls = request.scroll || page.found.virtual;
  if (scrolls && alreadyTaken === 0) {
    const incomplete = await scrollThrough(paging);
    if (incomplete) return { incomplete };
  } else request.onRows(page.found, page.frame.url(), alreadyTaken);
  if (!request.next || request.wanted() <= 0 || pageNumber === request.pages) return {};

  if (alreadyTaken === 0) seen.set(paging.signatures.join('\n'), pageNumber);
  const afterScrolling = scrolls && (await askAllFrames(host, 'rows', { source: request.source }));
  if (afterScrolling && 'found' in afterScrolling) {
    paging.signatures = rowSignatures(afterScrolling.found);
    seen.set(paging.signatures.join('\n'), pageNumber);
  }
  return undefined;
}

const shownNumber = ({ request, pageNumber }: Paging): number => request.firstPage + pageNumber - 1;

/** Clicks the control that leads on. Returns `absent` if there is none. */
async function clickNext(paging: Paging, next: DurableTarget): Promise<ActResult | 'absent'> {
  const { host, page, isNumbered } = paging;
  if (!isNumbered) return host.follow(next, paging.alreadyTaken > 0);
  const successor = page.found.pager?.numbers.find(({ number }) => number === shownNumber(paging) + 1);
  return successor ? host.clickAt(page.frame, successor.path, { name: successor.name }) : 'absent';
}

/** Explains a missing `next` control. If page 1 has another pager, `next` is misspelt or the site has changed. */
async function endWithoutNext(paging: Paging): Promise<PagingEnd> {
  const { host, request, page, pageNumber, alreadyTaken, isNumbered } = paging;
  const other = isNumbered ? undefined : await host.pager();
  const next = describeTarget(request.next!);
  // A list that grows in place may keep a pager for browsers without scripts.
  const further = alreadyTaken === 0 && furtherPages(page.found.pager, shownNumber(paging));
  const miss = pageNumber === 1 ? { target: request.next!, nearest: other ? [other] : [] } : undefined;
  if (further && (pageNumber > 1 || !other))
    return {
      incomplete: `Paging ended on page ${pageNumber}, which has no usable ${next} but still has ${further}.`,
      miss,
    };
  const shown = shownNumber(paging);
  if (isNumbered && pageNumber > 1 && page.found.pager?.numbers.at(-1)?.number !== shown)
    return {
      incomplete: `No page numbers confirm that page ${shown} is the last. Give \`next\` the control that leads on.`,
    };
  if (!other) return pageNumber === 1 ? { note: `Only one page was read: it has no usable ${next}.` } : {};
  const found = describeTarget(other);
  if (pageNumber === 1) return { incomplete: `There is no ${next} for \`next\`. Found instead: ${found}.`, miss };
  if (!NEXT_PAGE_WORDS.test(other.name ?? '')) return {};
  return { note: `Paging ended on page ${pageNumber}, which still has a ${found}.` };
}

/** Reads only the added rows of a list that is known to grow in place. Returns false if the whole list must be read. */
async function loadAppendedRows(paging: Paging): Promise<boolean> {
  const { source, scroll } = paging.request;
  // A row's section comes from the rows above it, so a list with sections is always read from the top.
  const hasSections = 'headers' in source && Object.values(source.headers).includes(SECTION);
  if (paging.alreadyTaken === 0 || scroll || hasSections) return false;
  const added = await askAllFrames(paging.host, 'rows', { source, ends: paging.page.found.ends });
  if ('problem' in added || !added.found.appended || isLoading(added.found)) return false;
  paging.page = added;
  paging.hasUnsavedRows = true;
  paging.alreadyTaken = paging.signatures.length;
  paging.signatures = paging.signatures.concat(rowSignatures(added.found));
  paging.skipped += added.found.skipped.count;
  return true;
}

/** Makes `page` the current page. If the previous rows are still on it, only the new rows are left to take. */
function advanceTo(paging: Paging, page: FoundInFrame<PageRows>, signatures: string[]): void {
  const rows = findAddedRows(paging.signatures, page.found);
  const { count, examples } = page.found.skipped;
  const skipped = { count: Math.max(0, count - paging.skipped), examples };
  paging.page = rows ? { ...page, found: { ...page.found, rows, skipped } } : page;
  paging.alreadyTaken = rows ? paging.signatures.length : 0;
  paging.signatures = signatures;
  paging.skipped = count;
}

/** Explains a click that changed nothing. That is a normal end only for a last "Load more" that then disappears. */
async function endWithoutNewRows(
  { host, pageNumber, alreadyTaken, isNumbered }: Paging,
  next: DurableTarget,
): Promise<PagingEnd> {
  if (!isNumbered && (await host.follow(next)) !== 'absent')
    return { incomplete: `The \`next\` control is still there on page ${pageNumber}, but brings no new rows.` };
  if (alreadyTaken > 0) return {};
  return { incomplete: `The \`next\` control was clicked on page ${pageNumber}, and no new rows came.` };
}

/** Clicks `next` and loads the new rows. Returns undefined to go on, or a `PagingEnd` if paging must stop. */
async function turnPage(paging: Paging, next: DurableTarget): Promise<PagingEnd | undefined> {
  const { host, traffic, pageNumber, seen } = paging;
  traffic.forget(true);
  const deadline = traffic.deadline();
  const click = await clickNext(paging, next);
  if (click === 'absent') return endWithoutNext(paging);
  // The cap is checked only now, because a list of exactly that many pages is complete.
  if (pageNumber === MAX_PAGES) return { incomplete: `It stopped at the cap of ${MAX_PAGES} pages.` };
  if (click.failure) return { incomplete: `Page ${pageNumber + 1} did not open: ${click.message}` };
  if (await loadAppendedRows(paging)) return undefined;

  const newPage = (): string => `Page ${pageNumber + 1} (${host.page().url()})`;
  const blocked = await whyUnreadable(host);
  if (blocked) return { incomplete: `${newPage()} ${blocked}.` };
  seen.set(paging.signatures.join('\n'), pageNumber);
  const page = await waitForNewRows(paging, deadline);
  if ('problem' in page) return { incomplete: `${newPage()} does not have the rows. ${page.problem}` };
  if (isLoading(page.found)) return { incomplete: `${newPage()} was still loading.` };

  const signatures = rowSignatures(page.found);
  const seenOn = seen.get(signatures.join('\n'));
  if (traffic.hasFailure && (seenOn === pageNumber || signatures.length === 0))
    return { incomplete: `No new rows came after page ${pageNumber}: a request failed or was not answered.` };
  if (seenOn === pageNumber) return endWithoutNewRows(paging, next);
  if (seenOn) return { incomplete: `The pages go in a cycle: after page ${pageNumber} came page ${seenOn} again.` };

  const current = page.found.pager?.current;
  if (paging.isNumbered && current !== undefined && current !== shownNumber(paging) + 1)
    return { incomplete: `Page ${shownNumber(paging) + 1} was asked for, and the pager shows page ${current}.` };

  advanceTo(paging, page, signatures);
  const factError = await paging.request.readFacts();
  return factError ? { incomplete: `${newPage()}: ${factError}` } : undefined;
}

export async function readAllPages(
  host: CollectHost,
  request: ListRequest,
  page: FoundInFrame<PageRows>,
): Promise<PagingEnd & { pages: number; next?: DurableTarget }> {
  const name = request.next?.name ?? '';
  const named = page.found.pager?.numbers.find((each) => each.name === name);
  const isNumbered = named !== undefined || /^\d+$/.test(name);
  const traffic = new Traffic(host);
  const start = { page, pageNumber: 1, signatures: rowSignatures(page.found), skipped: page.found.skipped.count };
  const paging: Paging = { host, request, traffic, isNumbered, seen: new Map(), alreadyTaken: 0, ...start };
  try {
    for (; ; paging.pageNumber++) {
      let end = await takeRows(paging);
      if (request.next) end ??= await turnPage(paging, request.next);
      if (!end) continue;
      // A list that grows in place is saved as evidence once at the end, because saving it after every load is slow.
      if (paging.hasUnsavedRows) await host.saveEvidence();
      return { ...end, pages: paging.pageNumber, next: named && { name: String(named.number) } };
    }
  } finally {
    traffic.close();
  }
}
