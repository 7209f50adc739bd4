// What code can read from a goal's text: address, count, columns, evidence. A doubtful reading is left out.
import type { Task } from '../contract/task.ts';

const NUMBERS =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty'.split(
    ' ',
  );
const NUMBER = `(\\d{1,3}(?:,\\d{3})+|\\d+|${NUMBERS.join('|')})`;
const RANK = 'top|first|last|latest|newest|oldest|most|largest|biggest|smallest|highest|lowest|best|cheapest';
const NOT_ROWS =
  /^\s*(%|percent|(second|minute|hour|day|week|month|quarter|year|page|column|field|word|sentence|character|digit|time|star|screenshot)s?\b)/i;
const COUNT = new RegExp(
  `\\b(?:(?:${RANK}|most recent|list|find|get|collect|extract|give me|show me|exactly)(?: the)?[ -]${NUMBER}(?![\\w-]|[.,:/]\\d)|(?<![\\w$€£.,#-])${NUMBER}(?= (?:${RANK})\\b))`,
  'gi',
);

const ADDRESS = /\bhttps?:\/\/[^\s<>"“”`]+/i;
const HOST =
  /(?<![\w@./-])(?:[a-z\d-]+\.)+(?:com|org|net|gov|edu|io|dev|ai|app|co|uk|de|fr)\b(?![@-]|\.\w)(?:\/[^\s<>"“”`]*)?/i;

/** A list that nobody called columns is taken for them only if one of its items is a usual name for one. */
const FIELD =
  /\b(title|name|url|link|price|date|author|amount|total|status|points|score|revenue|income|number|id|rating|address|location|description|year|email|phone|vendor|count)s?\b/i;
const VERB =
  /^(then|also|save|take|export|download|list|find|get|give|put|write|return|open|go|click|sort|sorted|order|ordered|tell|show|report|note|flag|check|make|send|submit|press|do|stop|skip|say)\b(?! (date|number|id|total|name|status|title)$)/i;
const NOT_A_COLUMN = /screenshot|\bcsv\b|password|[{}@]/i;
const LEAD = /^(?:(?:and|the|their|its|a|an|each|every|one's|\p{L}+['’]s)\s+)+/iu;
const TAIL =
  /\s+(?:(?:of|for|from|on|in|at) (?:each|every|all|the|this|these|a|an|\d)\b|(?:for|from|as|into|to) |(?:of|on|at|in) (?=\p{Lu}|https?:|\S+\.\w)).*$/su;

const NAMED = /\b(?:columns?|fields)\b(?: (?:are|named|called|for))?\s*[:=(]?\s*([^.;)\n]+)/gi;
const NAMED_AFTER = /\bwith (?:the )?([^.;:()\n]+?) columns\b/gi;
const LISTED =
  /(?=(?:\b(?:with|including|include|giving|give|get|extract|collect|record|return|report|find|list)(?: me)?\s|[:(])\s*([^.;:()\n]+))/gi;
const ENTERING = /\b(sign|log|fill|register|search|filter|reply|replace|update)\w*\b[^.;,]{0,40}$/i;

function addressIn(goal: string): string | undefined {
  const found = (ADDRESS.exec(goal) ?? HOST.exec(goal))?.[0].replace(/[.,;:!?'’]+$/, '');
  if (!found) return undefined;
  // A closing bracket belongs to the address only if it opened one.
  const address = found.includes('(') ? found : found.replace(/[).,\]]+$/, '');
  const url = ADDRESS.test(address) ? address : `https://${address}`;
  return URL.canParse(url) ? url : undefined;
}

function countIn(goal: string): number | undefined {
  const counts = [...goal.matchAll(COUNT)].flatMap((match) => {
    const word = (match[1] ?? match[2] ?? '').toLowerCase();
    const [before, after] = [goal.slice(0, match.index), goal.slice(match.index + match[0].length)];
    const count = NUMBERS.includes(word) ? NUMBERS.indexOf(word) : Number(word.replaceAll(',', ''));
    const unsure =
      /^(19|20)\d\d$/.test(word) ||
      NOT_ROWS.test(after) ||
      /^ (or|to) /.test(after) ||
      /(up to|at most|at least|among|which of|skip|except)( the)? $/i.test(before);
    // "The top 3 for each city" is three rows many times over.
    const repeated =
      /\b(for|from|in|of) (each|every) [^.;]*$/i.test(before) ||
      /^[^.;,]*\b(per|(for|from|in|of) (each|every)) (?!one\b|of them\b)\w/i.test(after.split(/\bwith\b/)[0] ?? '');
    return unsure || repeated || count === 0 ? [] : [count];
  });
  return new Set(counts).size === 1 ? counts[0] : undefined;
}

/** The leading items of a list in prose, up to where the sentence goes on to something else. */
function itemsOf(list: string): string[] {
  const items: string[] = [];
  for (const piece of list.split(/\s*,\s*(?:and\s+)?|\s+(?:and|&)\s+|\s*\|\s*/i)) {
    const whole = piece.trim().replace(LEAD, '');
    const item = whole.replace(TAIL, '').replace(/["'`“”?!]/g, '');
    if (NOT_A_COLUMN.test(item) && items.length === 0) continue;
    if (
      !/^\p{L}[\p{L}\p{N} _/#%-]*$/u.test(item) ||
      item.split(' ').length > 4 ||
      VERB.test(item) ||
      NOT_A_COLUMN.test(item)
    )
      break;
    if (/\b(with|including)\b/i.test(item)) return [];
    items.push(item);
    if (TAIL.test(whole)) break;
  }
  return items;
}

function columnsIn(goal: string): string[] {
  const lists = (pattern: RegExp): { items: string[]; before: string; text: string }[] =>
    [...goal.matchAll(pattern)].map(({ 1: text = '', index }) => ({
      items: itemsOf(text),
      before: goal.slice(0, index),
      text,
    }));
  const named = [...lists(NAMED_AFTER), ...lists(NAMED)].find(
    ({ items, before }) =>
      !ENTERING.test(before) &&
      (items.length > 1 || (items.length === 1 && goal.slice(before.length).match(/^\w+\s*:/))),
  );
  const listed = lists(LISTED).find(
    ({ items, before, text }) =>
      items.length > 1 &&
      items.some((item) => FIELD.test(item)) &&
      !/password/i.test(text) &&
      !ENTERING.test(before.split(/\b(?:and|then)\b/).at(-1) ?? ''),
  );
  return (named ?? listed)?.items ?? [];
}

function evidenceIn(goal: string): NonNullable<Task['evidence']> {
  const asked = goal.replace(/\b(no|without|don['’]t|do not|never)( \w+){0,3} (screenshots?|csv)\b/gi, '');
  const perRow = /screenshots? (of |for )?(each|every|per)\b|\b(for )?each\b[^.;]*\bscreenshot/i.test(asked);
  const downloaded = /\bdownload (the|its|their)\b[^.;,]{0,30}\bcsv\b/i.test(asked) && !/\bas (a )?csv\b/i.test(asked);
  return [
    ...(/\bscreen ?shots?\b/i.test(asked) ? [perRow ? ('screenshot-per-row' as const) : ('screenshot' as const)] : []),
    ...(/\bcsv\b/i.test(asked) ? [downloaded ? ('download' as const) : ('csv' as const)] : []),
  ];
}

export interface Requirements {
  url?: string;
  rowCount?: number;
  /** As identifiers: `merged_by`. */
  columns: string[];
  evidence: NonNullable<Task['evidence']>;
}

/** Requirements come early in any real goal, and the patterns above are not linear. */
const READ_CHARS = 4000;

export function requirementsOf(goal: string): Requirements {
  const start = goal.slice(0, READ_CHARS);
  // Words inside an address ask for nothing.
  const prose = start
    .replace(new RegExp(ADDRESS, 'gi'), (url) => `This${/[.,;:)]*$/.exec(url)?.[0]}`)
    .replace(/[ \t]+/g, ' ');
  const columns = columnsIn(prose).map((name) =>
    name
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, '_')
      .replace(/_$/, ''),
  );
  return {
    url: addressIn(start),
    rowCount: countIn(prose),
    columns: [...new Set(columns)],
    evidence: evidenceIn(prose),
  };
}
