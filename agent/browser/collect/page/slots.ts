// Finds a field that is known only by its position, in a row that has more or fewer such parts than the others.
import { shownText } from './sight.ts';

/** `:nth-of-type(2):nth-last-of-type(3)` is the second of four. */
const POSITION = /:nth-of-type\((\d+)\)(?::nth-last-of-type\((\d+)\))?(?=$|\s)/g;
const SAMPLE = 60;

/** The part that holds the field, if the row has it, and what is left of the path. */
export interface Placing {
  part: Element | undefined;
  rest: string;
  /** False if nothing tells the parts apart, so that the position had to do. */
  sure: boolean;
}

export const withoutCounts = (css: string): string => css.replace(POSITION, ':nth-of-type($1)');

/** The words that name a part: those of a term before it, or its own up to a colon. */
function labelOf(part: Element): string {
  const before = part.previousElementSibling;
  if (before?.matches('dt, th, label') && before.localName !== part.localName) return shownText(before);
  return /^([^:：\d]{1,30})[:：]/.exec(part.textContent.trim())?.[1] ?? '';
}

/** What may tell a part from its siblings in any row: a label, a unit, an icon, a class, a kind of link. */
function traitsOf(part: Element): string[] {
  const text = shownText(part).toLowerCase();
  const before = part.previousElementSibling;
  const inner = part.firstElementChild;
  const lead = inner && inner === part.firstChild && inner.nextSibling ? shownText(inner) : '';
  const link = (part.closest('a') ?? part.querySelector('a'))?.getAttribute('href');
  return [
    before && before.localName !== part.localName && before.matches('dt, th, label, b, strong, i, svg, img')
      ? `after ${shownText(before) || before.getAttribute('class')}`
      : '',
    `label ${/^([^:：\d]+)[:：]/.exec(text)?.[1] ?? lead}`,
    /\d/.test(text) ? `form ${text.replace(/\d[\d.,]*/g, '#').replace(/s\b/g, '')}` : '',
    /\d/.test(text) ? 'figure' : text && 'words',
    `class ${part.getAttribute('class')}`,
    `inner ${inner?.localName} ${inner?.getAttribute('class')}`,
    link ? `link ${/^(?:\w+:\/\/[^/]*)?\/?[^/?#\d]*/.exec(link)?.[0]}` : '',
  ].filter(Boolean);
}

/** For each position, the traits that most full rows have there and none has anywhere else. */
function marksOf(full: Element[][], count: number): Set<string>[] {
  const traits = Array.from({ length: count }, (_, slot) => full.flatMap((parts) => traitsOf(parts[slot] as Element)));
  const sets = traits.map((each) => new Set(each));
  return traits.map((own, slot) => {
    const usual = [...Map.groupBy(own, (trait) => trait)].filter(([, all]) => all.length * 3 >= full.length * 2);
    return new Set(
      usual.map(([trait]) => trait).filter((trait) => sets.every((other, at) => at === slot || !other.has(trait))),
    );
  });
}

/** Null if the row lacks that part, and undefined if there is no telling. */
function partAt(slot: number, parts: Element[], marks: Set<string>[]): Element | null | undefined {
  const claims = parts.map((part) => {
    const traits = traitsOf(part);
    const scores = marks.map((own) => traits.filter((trait) => own.has(trait)).length);
    const best = Math.max(...scores);
    return best > 0 && scores.indexOf(best) === scores.lastIndexOf(best) ? scores.indexOf(best) : -1;
  });
  const known = claims.map((claim) => (claims.indexOf(claim) === claims.lastIndexOf(claim) ? claim : -1));
  if (known.includes(slot)) return parts[known.indexOf(slot)];

  // Between the nearest parts that are known, the others keep their order.
  const from = known.findLastIndex((each) => each >= 0 && each < slot);
  const to = known.findIndex((each) => each > slot);
  if (to >= 0 && to < from) return undefined;
  const between = parts.slice(from + 1, to < 0 ? undefined : to);
  if (between.length === 0) return null;
  const open = [...marks.keys()].slice((known[from] ?? -1) + 1, known[to]);
  const unmarked = open.filter((each) => marks[each]?.size === 0 || claims.includes(each));
  const fitting = [open, unmarked].find(({ length }) => length === between.length);
  return fitting && (between[fitting.indexOf(slot)] ?? null);
}

function placer(
  css: string,
  position: RegExpExecArray,
  starts: () => Element[],
): (start: Element) => Placing | undefined {
  const slot = Number(position[1]) - 1;
  const kind = `:scope ${withoutCounts(css.slice(0, position.index))}`;
  const rest = css.slice(position.index + position[0].length);
  const partsIn = (start: Element): Element[] => {
    const one = start.querySelector(`${kind}:nth-of-type(${slot + 1})`) ?? start.querySelector(kind);
    const parts: Element[] = [];
    for (let at = one?.parentElement?.firstElementChild; at; at = at.nextElementSibling)
      if (at.localName === one?.localName) parts.push(at);
    return parts;
  };
  const sample = starts().map(partsIn);
  const [commonest] = [...Map.groupBy(sample, ({ length }) => length)]
    .filter(([length]) => length > slot)
    .sort(([a, some], [b, others]) => others.length - some.length || b - a);
  const count = position[2] ? slot + Number(position[2]) : (commonest?.[0] ?? slot + 1);
  const full = sample.filter(({ length }) => length === count);
  const classes = new Set(full.flat().map((part) => part.getAttribute('class')));
  const labels = full.map((parts) => labelOf(parts[slot] as Element));
  const usual = labels.find((label) => labels.filter((each) => each === label).length * 2 > labels.length);
  let marks: Set<string>[] | undefined;

  return (start) => {
    const all = partsIn(start);
    const there = all[slot];
    if (there && usual && all.length === count && labelOf(there) === usual) return undefined;
    if (usual && all.length > 0 && all.every(labelOf)) {
      const part = all.find((each) => labelOf(each) === usual);
      // Another label in the very same place may be another word for the same thing.
      const renamed = !part && all.length === count;
      return { part: renamed ? there : part, rest, sure: !renamed };
    }
    if (all.length === count || all.length === 0) return undefined;
    // An extra badge or button has a class of its own.
    const familiar = all.filter((part) => classes.has(part.getAttribute('class')));
    const parts = all.length > count && familiar.length >= count ? familiar : all;
    marks ??= marksOf(full, count);
    const found = parts.length === count ? parts[slot] : partAt(slot, parts, marks);
    const part = found === undefined ? all[slot] : (found ?? undefined);
    const fits = part && [...start.querySelectorAll(kind)].includes(part);
    return { part: fits ? part : undefined, rest, sure: found !== undefined };
  };
}

/** Says nothing about a row that has the usual parts. `startOf` gives the element of a row at which `css` starts. */
export function slotFinder(
  css: string,
  rows: Set<Element>,
  startOf: (row: Element) => Element | undefined,
): (start: Element) => Placing | undefined {
  const positions = /,|>>>|[+~]/.test(css) ? [] : [...css.matchAll(POSITION)];
  const stride = Math.ceil(rows.size / SAMPLE);
  const starts = (): Element[] => [...rows].flatMap((row, index) => (index % stride === 0 && startOf(row)) || []);
  // A position must follow a tag or a class, and stand outside any brackets.
  const plain = positions.filter(({ index }) => /^([^()]|\([^()]*\))*[^\s>(]$/.test(css.slice(0, index)));
  const placers = plain.map((position) => placer(css, position, starts));
  return (start) => {
    for (const place of placers) {
      const placing = place(start);
      if (placing) return placing;
    }
    return undefined;
  };
}
