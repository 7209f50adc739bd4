// Refuses a `collect` whose fields make no sense together, before anything is read or dropped.
import type { ActionOf } from '../../contract/action.ts';
import type { Sheet } from './sheet.ts';
import { flawIn } from './singles.ts';
import { quote, some } from './words.ts';

type Collect = ActionOf<'collect'>;

/** Models fill in optional fields with empty ones, which mean nothing. */
export function withoutBlanks(action: Collect): Collect {
  const isBlank = (value: unknown): boolean =>
    value === undefined ||
    value === '' ||
    value === false ||
    (typeof value === 'object' && Object.keys(value ?? {}).length === 0);
  return Object.fromEntries(Object.entries(action).filter(([, value]) => !isBlank(value))) as Collect;
}

export function keysRead({ headers, like, pattern, facts, values }: Collect): string[] {
  return [headers, like, pattern?.fields, facts, values].flatMap((map) => Object.keys(map ?? {}));
}

export function keysHeld({ entries }: Sheet): string[] {
  const keys = new Set<string>();
  for (const { cells } of entries) for (const key of cells.keys()) keys.add(key);
  return [...keys];
}

export function flawInAction(action: Collect, sheet: Sheet): string | undefined {
  const { headers, like, pattern, each, join, next, scroll, replace } = action;
  const lists = [headers, like, pattern].filter(Boolean).length;
  const keys = keysRead(action);
  const twice = keys.find((key, index) => keys.indexOf(key) < index);
  if (lists > 1) return 'Give only one of `headers`, `like` and `pattern`.';
  if (twice !== undefined) return `${quote(twice)} is given twice. Each column has one source.`;
  if (pattern && Object.keys(pattern.fields).length === 0) return '`pattern` needs at least one field.';
  if (lists === 0 && (next !== undefined || scroll)) return '`next` and `scroll` need `headers`, `like` or `pattern`.';
  if (action.screenshot && each === undefined)
    return '`screenshot` goes with `each`. For this page, use the screenshot action.';
  for (const [key, fact] of Object.entries(action.facts ?? {})) {
    const flaw = flawIn(fact);
    if (flaw) return `The fact for ${key} cannot be used: ${flaw}.`;
  }

  const held = keysHeld(sheet);
  const absent = (field: string, key: string): string =>
    `\`${field}\` names ${quote(key)}, which the rows so far lack. ${held.length > 0 ? `They have: ${some(held, 30)}.` : 'There are none yet.'}`;
  if (each !== undefined) {
    if (lists > 0 || join !== undefined || replace)
      return '`each` goes with `facts`, in a step of its own after the rows are collected.';
    if (keys.length === 0 && !action.screenshot && !action.unread) return '`each` needs `facts` or `screenshot`.';
    return held.includes(each) ? undefined : absent('each', each);
  }
  if (join !== undefined && keys.length > 0) {
    if (replace) return '`join` adds to the rows that `replace` would drop.';
    if (join === 'last') return held.length > 0 ? undefined : '`join: last` needs a row, and there are none yet.';
    if (!held.includes(join)) return absent('join', join);
    if (!keys.includes(join) && !action.unread?.includes(join))
      return `To join on ${join}, this step must read ${join} too.`;
  }
  const shapes = action.formulas ?? action.where ?? action.sort ?? action.limit ?? action.unread ?? replace;
  return keys.length > 0 || shapes ? undefined : 'Say where the data is, with `headers`, `like` or `facts`.';
}
