// Parses a `collect` action into a plan in one of four modes, or refuses it before anything is read or dropped.
import type { ActionOf } from '../contract/action.ts';
import type { Fact } from '../contract/collect.ts';
import type { Target } from '../contract/target.ts';
import { keysInRows } from './cells.ts';
import { listSome, quote } from './match.ts';
import { expandFact, type RowSource } from './messages.ts';
import type { ResultTable } from './result-table.ts';
import { createShaper, type Shaper } from './shape.ts';

type Collect = ActionOf<'collect'>;
type ListSource = RowSource | { like: Record<string, string>; table?: string; skip?: string[] };
export type SingleValues = Pick<Collect, 'facts' | 'values' | 'unread' | 'table'>;

type Mode =
  /** Reads the rows of a table or list. */
  | { mode: 'list'; source: ListSource; next?: Target; pages?: number; scroll: boolean; join?: string }
  /** Reads one row of single values. */
  | { mode: 'row'; join?: string }
  /** Opens the link in each collected row. */
  | { mode: 'each'; linkKey: string; screenshot: boolean }
  /** Reads nothing, and only changes the collected rows. */
  | { mode: 'reshape' };

export type CollectPlan = Mode & {
  /** The keys that the step reads or states. */
  keys: string[];
  singles: SingleValues;
  shaper: Shaper;
  /** True if the step makes new rows, and false if it changes the existing ones. */
  appends: boolean;
  replace: boolean;
};
export type PlanOf<M extends Mode['mode']> = Extract<CollectPlan, { mode: M }>;

/** Drops empty fields, because models often fill the optional fields that they do not need with empty values. */
export function withoutBlanks(action: Collect): Collect {
  const isEmpty = (value: unknown): boolean => typeof value === 'object' && Object.keys(value ?? {}).length === 0;
  const isBlank = (value: unknown): boolean => value === undefined || value === '' || value === false || isEmpty(value);
  return Object.fromEntries(Object.entries(action).filter(([, value]) => !isBlank(value))) as Collect;
}

function factError(fact: Fact): string | undefined {
  const { row, column, after, before, role, page, nth } = expandFact(fact);
  if (page !== undefined && page !== 'url' && page !== 'title') return '`page` is `url` or `title`';
  if (nth === 0) return '`nth` counts from 1, or from -1 for the last';
  if ([page, role, row ?? column].filter((each) => each !== undefined).length > 1)
    return 'give only one of `page`, `role` and `row` with `column`';
  const hasWords = [row, after, before, role, page].some((each) => /[^\s*]/.test(each ?? ''));
  if (hasWords || column !== undefined) return undefined;
  return 'it needs a label, `row`, `column`, `after`, `before`, `role` or `page`';
}

/** Finds the mistakes that are wrong in every mode. */
function fieldError(action: Collect, keys: string[]): string | undefined {
  const { headers, like, pattern, each, next, scroll } = action;
  const lists = [headers, like, pattern].filter(Boolean).length;
  const twice = keys.find((key, index) => keys.indexOf(key) < index);
  if (lists > 1) return 'Give only one of `headers`, `like` and `pattern`.';
  if (twice !== undefined) return `${quote(twice)} is given twice. Each column has one source.`;
  if (pattern && Object.keys(pattern.fields).length === 0) return '`pattern` needs at least one field.';
  if (lists === 0 && (next !== undefined || scroll)) return '`next` and `scroll` need `headers`, `like` or `pattern`.';
  if (lists === 0 && (action.pages ?? action.skip)) return '`pages` and `skip` need `headers`, `like` or `pattern`.';
  if ((action.pages ?? 1) > 1 && next === undefined) return '`pages` above 1 needs `next`.';
  if (action.screenshot && each === undefined)
    return '`screenshot` goes with `each`. For this page, use the screenshot action.';
  for (const [key, fact] of Object.entries(action.facts ?? {})) {
    const error = factError(fact);
    if (error) return `The fact for ${key} cannot be used: ${error}.`;
  }
  return undefined;
}

function notCollected(field: string, key: string, collected: string[]): string {
  const found = collected.length > 0 ? `They have: ${listSome(collected, 30)}.` : 'There are none yet.';
  return `\`${field}\` names ${quote(key)}, which the rows so far lack. ${found}`;
}

function joinError({ join, replace, unread }: Collect, keys: string[], collected: string[]): string | undefined {
  if (join === undefined) return undefined;
  if (replace) return '`join` adds to the rows that `replace` would drop.';
  if (join === 'last') return collected.length > 0 ? undefined : '`join: last` needs a row, and there are none yet.';
  if (!collected.includes(join)) return notCollected('join', join, collected);
  if (keys.includes(join) || unread?.includes(join)) return undefined;
  return `To join on ${join}, this step must read ${join} too.`;
}

function parseMode(action: Collect, keys: string[], collected: string[]): Mode | string {
  const {
    headers,
    pattern,
    like,
    table,
    skip,
    each,
    join,
    next,
    pages,
    replace,
    scroll = false,
    screenshot = false,
  } = action;
  const source =
    (headers && { headers, table, skip }) ?? (pattern && { pattern, table, skip }) ?? (like && { like, table, skip });
  if (each !== undefined) {
    if (source || join !== undefined || replace)
      return '`each` goes with `facts`, in a step of its own after the rows are collected.';
    if (keys.length === 0 && !screenshot && !action.unread) return '`each` needs `facts` or `screenshot`.';
    if (!collected.includes(each)) return notCollected('each', each, collected);
    return { mode: 'each', linkKey: each, screenshot };
  }
  if (source) return joinError(action, keys, collected) ?? { mode: 'list', source, next, pages, scroll, join };
  if (keys.length > 0) return joinError(action, keys, collected) ?? { mode: 'row', join };
  const reshapes = action.formulas ?? action.where ?? action.sort ?? action.limit ?? action.unread ?? replace;
  return reshapes ? { mode: 'reshape' } : 'Say where the data is, with `headers`, `like` or `facts`.';
}

/** Returns the plan, or a message that says what is wrong. The action must have been through `withoutBlanks`. */
export function parseCollect(action: Collect, results: ResultTable, step: number): CollectPlan | string {
  const { headers, like, pattern, facts, values, unread, replace = false } = action;
  const keys = [headers, like, pattern?.fields, facts, values].flatMap((map) => Object.keys(map ?? {}));
  const collected = keysInRows(results.workingRows.map(({ cells }) => cells));
  const mode = fieldError(action, keys) ?? parseMode(action, keys, collected);
  if (typeof mode === 'string') return mode;

  const appends = (mode.mode === 'list' || mode.mode === 'row') && mode.join === undefined;
  const available = [...keys, ...(unread ?? []), ...(appends ? [] : collected)];
  const shaper = createShaper(action, available, results.columns, step);
  if (typeof shaper === 'string') return shaper;
  // In a step that reads a list, `table` picks the list, and the facts may be anywhere on the page.
  const table = mode.mode === 'list' ? undefined : action.table;
  return { ...mode, keys, singles: { facts, values, unread, table }, shaper, appends, replace };
}
