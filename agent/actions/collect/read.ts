// The `list` and `row` modes: read many rows, or one row of single values, from the page.
import { pluralize } from '../../contract/format.ts';
import type { ActResult } from '../../contract/observation.ts';
import { columnFor, type RawCell, type RawRow, type TypingContext } from '../../extract/cells.ts';
import { listSome, quote } from '../../extract/match.ts';
import type { PageRows, Problem, RowSource } from '../../extract/messages.ts';
import { furtherPages } from '../../extract/paging.ts';
import type { PlanOf } from '../../extract/plan.ts';
import { askAllFrames, toFailure } from './ask.ts';
import { Batch, MAX_ROWS } from './batch.ts';
import type { Step, StepReport } from './step.ts';
import { nearestHeaders } from './nearest.ts';
import { readAllPages } from './pages.ts';
import { readSingleValues } from './single-values.ts';

/** Gathers the warnings, hints and skipped rows that the pages of a list report. */
class ListFindings {
  readonly warnings = new Set<string>();
  readonly hints = new Set<string>();
  readonly skippedExamples = new Set<string>();
  skipped = 0;
  unread = 0;
  undrawn = 0;

  add(page: PageRows, wantsMore: boolean): void {
    for (const warning of page.warnings) if (this.warnings.size < 5) this.warnings.add(warning);
    for (const hint of page.hints) if (this.hints.size < 3) this.hints.add(hint);
    for (const example of page.skipped.examples) this.skippedExamples.add(example);
    this.skipped += page.skipped.count;
    this.undrawn += page.undrawn;
    if (wantsMore) this.unread += page.unread ?? 0;
  }

  notes(listName: string, rowsRead: number): string[] {
    const notes = [...this.warnings];
    const examples = listSome([...this.skippedExamples], 8, this.skipped);
    if (this.skipped > 0) notes.push(`Skipped ${pluralize(this.skipped, 'row')} of the ${listName}: ${examples}.`);
    if (rowsRead + this.skipped === 0) notes.push(`The ${listName} has no rows.`);
    return notes;
  }
}

/** Asks the page to turn a `like` example into headers or a pattern. Other sources are ready to use. */
async function resolveSource({ host, typing }: Step, { source }: PlanOf<'list'>): Promise<RowSource | Problem> {
  if (!('like' in source)) return source;
  const keysOfType = (type: string) =>
    Object.keys(source.like).filter((key) => columnFor(typing.columns, key).type === type);
  const example = { example: source.like, urls: keysOfType('url'), amounts: keysOfType('money') };
  const reply = await askAllFrames(host, 'like', example);
  return 'problem' in reply ? reply : { ...reply.found, table: reply.found.table ?? source.table, skip: source.skip };
}

/** Gives each cell its key and its place on the page. `offset` is the number of rows that came before these. */
function toRawRows(page: PageRows, keys: string[], address: string, offset: number, typing: TypingContext): RawRow[] {
  const [url = '', name, ...places] = [address, page.name, ...page.places].map((text) => typing.redact(text));
  return page.rows.map((cells, index) => {
    const onPage = page.rowPages ? `page ${page.rowPages[index]}, ` : '';
    const row = `${onPage}${name}, row ${offset + index + 1}`;
    const rawCells = new Map<string, RawCell>();
    for (const [at, shown] of cells.entries())
      rawCells.set(keys[at] ?? '', { shown, how: 'read', url, place: `${row}, ${places[at]}` });
    return { rawCells, origin: `${url} ${row}` };
  });
}

async function readList(step: Step, plan: PlanOf<'list'>): Promise<StepReport | ActResult> {
  const { host, typing } = step;
  const source = await resolveSource(step, plan);
  if ('problem' in source) return toFailure(source);
  const facts = await readSingleValues(step, plan.singles);
  if (facts.findNearest)
    return { failure: 'target', message: facts.errors.join('\n'), nameMiss: await facts.findNearest() };
  let singles = facts.rawCells;
  const readFacts = async (): Promise<string> => {
    const { rawCells, errors } = await readSingleValues(step, plan.singles);
    singles = rawCells;
    return errors.join('\n');
  };
  const first = await askAllFrames(host, 'rows', { source });
  if ('problem' in first) return { ...toFailure(first), nameMiss: nearestHeaders(host, source, first) };
  const control = typeof plan.next === 'number' ? await host.durable(plan.next) : { target: plan.next };
  if ('message' in control) return control;

  const next = control.target;
  const keys = Object.keys('headers' in source ? source.headers : source.pattern.fields);
  const batch = new Batch(step, plan);
  const findings = new ListFindings();
  const onRows = (page: PageRows, url: string, offset: number): void => {
    const rows = toRawRows(page, keys, url, offset, typing);
    for (const { rawCells } of rows) for (const [key, cell] of singles) rawCells.set(key, cell);
    batch.add(rows);
    findings.add(page, batch.wanted > 0);
    step.exact.addRows(source, page);
  };
  step.exact.addRows(source, first.found);
  if (plan.replace) step.unfinished.clear();
  const { pager, declaredRows = 0 } = first.found;
  const hasNumbers = !!pager?.numbers.length && !pager.isDoubtful;
  const earlier = step.unfinished.resume(keys.join(), hasNumbers, pager?.current);
  const firstPage = pager?.current ?? (earlier?.page ?? 0) + 1;
  const isLimited = plan.shaper.readLimit !== undefined;
  const request = {
    source,
    next,
    firstPage,
    pages: plan.pages,
    scroll: plan.scroll,
    isLimited,
    wanted: () => batch.wanted,
    readFacts,
    onRows,
  };
  const paging = await readAllPages(host, request, first);
  const report = batch.close();
  if ('message' in report) return report;

  const name = first.found.title ?? first.found.name;
  const summary = `Read ${pluralize(batch.read, 'row')} from the ${name}${paging.pages > 1 ? ` on ${paging.pages} pages` : ''}.`;
  let incomplete = paging.incomplete ?? report.incomplete;
  if (findings.unread > 0) incomplete ??= `${pluralize(findings.unread, 'row')} did not come into sight.`;
  const mayHaveMore = first.found.rows.length > MAX_ROWS || plan.next || plan.scroll;
  if (batch.read === MAX_ROWS && mayHaveMore) incomplete ??= `It stopped at the cap of ${MAX_ROWS} rows.`;
  if (findings.undrawn > 0)
    incomplete ??= `The ${name} did not draw every wanted column of ${pluralize(findings.undrawn, 'row')}.`;

  const notes = findings.notes(name, batch.read).concat(paging.note ?? []);
  const rowsSeen = (earlier?.rowsSeen ?? 0) + batch.read + findings.skipped;
  const shortfall =
    rowsSeen < declaredRows ? `The ${name} declares ${declaredRows} rows, and ${rowsSeen} were read.` : undefined;
  // A list that grows as it is scrolled may keep a pager for browsers without scripts.
  const hasGrown = plan.scroll && batch.read > first.found.rows.length && !first.found.virtual;
  const further = next || hasGrown ? undefined : furtherPages(pager, firstPage);
  const remainder = further ? `The ${name} has more pages, which were not read: it has ${further}.` : shortfall;
  const wantsAll = batch.wanted > 0 && paging.pages !== plan.pages && !incomplete;
  if (remainder && wantsAll && next) incomplete = remainder;
  else if (remainder && wantsAll) {
    const reason = `${remainder} Give \`next\` to read on, or \`pages: 1\` if this page is all that is wanted.`;
    notes.push(reason);
    // A join makes no rows, and a cell that it leaves empty is reported anyway.
    if (plan.appends)
      step.unfinished.add({ keys: keys.join(), page: hasNumbers ? firstPage : undefined, rowsSeen, reason });
  } else if (pager?.untried && wantsAll && !next && !hasGrown && rowsSeen !== declaredRows)
    notes.push(
      `The ${name} may have more pages: ${pager.untried} under it was not tried. Give it as \`next\` if it leads on, or \`pages: 1\` if not.`,
    );
  return {
    lines: [summary, ...report.lines, ...findings.hints],
    notes,
    incomplete,
    miss: paging.miss,
    resolved: { ...source, ...(next && { next: paging.next ?? next }) },
  };
}

async function readOneRow(step: Step, plan: PlanOf<'row'>): Promise<StepReport | ActResult> {
  const { rawCells, errors, allProblems, findNearest } = await readSingleValues(step, plan.singles);
  // An optional fact may be missing, unless that leaves the row with no value at all.
  const fatal = rawCells.size === 0 ? allProblems : errors;
  if (fatal.length > 0) return { failure: 'target', message: fatal.join('\n'), nameMiss: await findNearest?.() };
  if (plan.replace) step.unfinished.clear();
  const batch = new Batch(step, plan);
  batch.add([{ rawCells, origin: step.host.url() }]);
  const report = batch.close();
  if ('message' in report) return report;
  return { ...report, lines: [`Took ${pluralize(rawCells.size, 'value')}.`, ...report.lines] };
}

/** Reads the page, and warns if the page was still waiting for a response when the reading began. */
export async function readFromPage(step: Step, plan: PlanOf<'list' | 'row'>): Promise<StepReport | ActResult> {
  const { unanswered } = await step.host.saveEvidence();
  const report = plan.mode === 'list' ? await readList(step, plan) : await readOneRow(step, plan);
  if ('message' in report || unanswered.length === 0) return report;
  const addresses = [...new Set(unanswered.map(({ address }) => quote(address)))];
  const warning = `The page was still waiting for ${listSome(addresses)}, so what it showed may be out of date.`;
  return unanswered.some(({ asked }) => asked)
    ? { ...report, incomplete: report.incomplete ?? warning }
    : { ...report, notes: [...report.notes, warning] };
}
