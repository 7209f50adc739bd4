// A step that reads rows, or one row of single values, and adds or joins them to the table.
import type { ActResult } from '../../contract/observation.ts';
import { counted } from '../../contract/words.ts';
import { ask, failureOf } from './ask.ts';
import { columnFor, typeRows, type Draft, type Drafted, type Entry } from './cells.ts';
import { joinRows } from './join.ts';
import type { PageRows, RowSource } from './messages.ts';
import { travel, type Journey } from './pages.ts';
import { MAX_ROWS } from './route.ts';
import { appender } from './sheet.ts';
import { readSingles } from './singles.ts';
import type { Done, Step } from './step.ts';
import { quote, some } from './words.ts';

/** The rows of one step, which reach the table page by page so that a trial that ends early keeps them. */
class Batch {
  readonly #step: Step;
  readonly #earlier: readonly Entry[];
  readonly #append: ReturnType<typeof appender>;
  readonly #drafted: Drafted[] = [];
  #kept: Entry[] = [];
  #additions = 0;

  constructor(step: Step) {
    this.#step = step;
    this.#earlier = step.action.replace ? [] : step.sheet.entries;
    this.#append = appender(this.#earlier);
  }

  get read(): number {
    return this.#drafted.length;
  }

  get wanted(): number {
    const { limit = Infinity, sort, join } = this.#step.action;
    return Math.min(
      MAX_ROWS - this.read,
      sort === undefined && join === undefined ? limit - this.#kept.length : Infinity,
    );
  }

  add(rows: Drafted[]): void {
    const { action, sheet, shaper, typing } = this.#step;
    const fitting = rows.slice(0, MAX_ROWS - this.read);
    for (const row of fitting) this.#drafted.push(row);
    this.#additions++;
    if (action.join !== undefined) return;
    this.#kept = this.#kept.concat(shaper.each(typeRows(fitting, typing)));
    sheet.set(this.#append(action.sort === undefined ? this.#kept.slice(0, action.limit) : this.#kept).entries);
  }

  close(): Done | ActResult {
    const { action, sheet, shaper, typing } = this.#step;
    if (action.join !== undefined) return this.#join(action.join);
    // A later page may settle how an earlier page's dates or numbers are read.
    if (this.#additions > 1) {
      const again = shaper.each(typeRows(this.#drafted, typing));
      const same = (a: Entry, b?: Entry): boolean =>
        a.origin === b?.origin &&
        [...a.cells].every(
          ([key, { value, invalid }]) => b.cells.get(key)?.value === value && b.cells.get(key)?.invalid === invalid,
        );
      this.#kept = again.map((entry, index) => (same(entry, this.#kept[index]) ? (this.#kept[index] ?? entry) : entry));
    }
    const final = shaper.all(this.#kept);
    const { entries, repeated } = this.#append(final);
    sheet.set(entries);
    const lines = [];
    if (this.#kept.length < this.read) lines.push(`\`where\` left out ${this.read - this.#kept.length}.`);
    else if (action.where) lines.push('`where` left out none. It matches a whole cell: use * for the rest of one.');
    if (final.length < this.#kept.length) lines.push(`\`limit\` kept ${final.length}.`);
    if (repeated > 0) lines.push(`${repeated} had been collected already, and were not added again.`);
    return { lines, notes: [] };
  }

  #join(on: string): Done | ActResult {
    const { sheet, shaper, typing } = this.#step;
    const fresh = typeRows(this.#drafted, typing);
    const column = on === 'last' && !fresh[0]?.cells.has('last') ? undefined : on;
    if (column === undefined && fresh.length > 1)
      return {
        failure: 'invalid',
        message: `\`join: last\` takes one row, and ${fresh.length} were read. Join on a column instead.`,
      };
    const { entries, touched, strangers, contested } = joinRows(this.#earlier, fresh, column);
    const list = (values: string[]): string => some(values.map((value) => quote(value)));
    if (touched.size === 0 && contested.length === 0)
      return {
        failure: 'target',
        message: `No row collected so far has the ${on} ${list(strangers) || 'of any row here'}.`,
      };
    sheet.set(shaper.all(entries.flatMap((entry) => (touched.has(entry) ? shaper.each([entry]) : entry))));
    const lines = [`Joined to ${counted(touched.size, 'row')}.`];
    if (strangers.length > 0) lines.push(`No row has the ${on} ${list(strangers)}.`);
    const incomplete =
      contested.length > 0
        ? `Several different rows have the ${on} ${list(contested)}, so none of them was joined.`
        : undefined;
    return { lines, notes: [], incomplete };
  }
}

async function sourceOf({ host, action, typing }: Step): Promise<RowSource | ActResult | undefined> {
  if (action.headers) return { headers: action.headers, table: action.table };
  if (action.pattern) return { pattern: action.pattern, table: action.table };
  if (!action.like) return undefined;
  const example = action.like;
  const keysOf = (type: string): string[] =>
    Object.keys(example).filter((key) => columnFor(typing.columns, key).type === type);
  const answer = await ask(host, 'like', { example, urls: keysOf('url'), amounts: keysOf('money') });
  if ('problem' in answer) return failureOf(answer);
  return { ...answer.found, table: answer.found.table ?? action.table };
}

export async function gather(step: Step): Promise<Done | ActResult> {
  const { unanswered } = await step.host.witness();
  const done = await readRows(step);
  if ('message' in done || unanswered.length === 0) return done;
  const addresses = [...new Set(unanswered.map(({ address }) => quote(address)))];
  const doubt = `The page was still waiting for ${some(addresses)}, so what it showed may be out of date.`;
  return unanswered.some(({ asked }) => asked)
    ? { ...done, incomplete: done.incomplete ?? doubt }
    : { ...done, notes: [...done.notes, doubt] };
}

async function readRows(step: Step): Promise<Done | ActResult> {
  const { host, action, typing } = step;
  const source = await sourceOf(step);
  if (source && 'message' in source) return source;
  let singles = new Map<string, Draft>();
  const readFacts = async (): Promise<string | undefined> => {
    const { drafts, problems } = await readSingles(host, action);
    const fatal = [...problems].filter(
      ([key, { kind }]) =>
        kind !== 'missing' || !columnFor(typing.columns, key).optional || (!source && drafts.size === 0),
    );
    singles = drafts;
    return fatal.length > 0 ? fatal.map(([, { problem }]) => problem).join('\n') : undefined;
  };
  const unreadable = await readFacts();
  if (unreadable) return { failure: 'target', message: unreadable };

  const batch = new Batch(step);
  if (!source) {
    batch.add([{ drafts: singles, origin: host.page().url() }]);
    const done = batch.close();
    return 'message' in done ? done : { ...done, lines: [`Took ${counted(singles.size, 'value')}.`, ...done.lines] };
  }

  const first = await ask(host, 'rows', { source });
  if ('problem' in first) return failureOf(first);
  const next = typeof action.next === 'number' ? await host.durable(action.next) : { target: action.next };
  if ('message' in next) return next;

  const keys = Object.keys('headers' in source ? source.headers : source.pattern.fields);
  const skipped = { count: 0, examples: new Set<string>() };
  const remarks = new Set<string>();
  const doubts = new Set<string>();
  let unread = 0;
  const take = (page: PageRows, address: string, offset: number): void => {
    const [url = '', name, ...places] = [address, page.name, ...page.places].map((text) => typing.redact(text));
    const rows = page.rows.map((cells, index) => {
      const row = `${name}, row ${offset + index + 1}`;
      const drafts = new Map(
        cells.map((shown, at): [string, Draft] => [
          keys[at] ?? '',
          { shown, how: 'read', url, place: `${row}, ${places[at]}` },
        ]),
      );
      for (const [key, draft] of singles) drafts.set(key, draft);
      return { drafts, origin: `${url} ${row}` };
    });
    batch.add(rows);
    for (const doubt of page.doubts) if (doubts.size < 5) doubts.add(doubt);
    if (batch.wanted > 0) unread += page.unread ?? 0;
    skipped.count += page.skipped.count;
    for (const example of page.skipped.examples) skipped.examples.add(example);
    for (const remark of page.remarks) if (remarks.size < 3) remarks.add(remark);
  };
  const bounded = action.limit !== undefined && action.sort === undefined;
  const route = {
    source,
    next: next.target,
    scroll: action.scroll ?? false,
    bounded,
    wanted: () => batch.wanted,
    arrive: readFacts,
    take,
  };
  const journey: Journey = await travel(host, route, first);
  const done = batch.close();
  if ('message' in done) return done;

  const name = first.found.title ?? first.found.name;
  const notes = [...doubts];
  if (skipped.count > 0)
    notes.push(
      `Skipped ${counted(skipped.count, 'row')} of the ${name}: ${some([...skipped.examples], 8, skipped.count)}.`,
    );
  if (batch.read + skipped.count === 0) notes.push(`The ${name} has no rows.`);
  if (journey.neverTurned) notes.push(`Only one page was read: it has no usable ${JSON.stringify(next.target)}.`);
  if (journey.onward && /next|older/i.test(journey.onward))
    notes.push(`Paging ended on page ${journey.pages}, which still has a ${journey.onward}.`);
  const capped = batch.read === MAX_ROWS && (first.found.rows.length > MAX_ROWS || !!action.next || !!action.scroll);
  const unseen = unread > 0 ? `${counted(unread, 'row')} did not come into sight.` : undefined;
  const { like: _, ...rest } = action;
  return {
    lines: [
      `Read ${counted(batch.read, 'row')} from the ${name}${journey.pages > 1 ? ` on ${journey.pages} pages` : ''}.`,
      ...done.lines,
      ...remarks,
    ],
    notes,
    incomplete:
      journey.incomplete ??
      done.incomplete ??
      unseen ??
      (capped ? `It stopped at the cap of ${MAX_ROWS} rows.` : undefined),
    resolved: { ...rest, ...source, ...(next.target && { next: next.target }) },
  };
}
