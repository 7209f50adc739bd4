// Works out the path to a field that holds in the other rows too.
import { textOf } from '../messages.ts';
import { labelKey } from '../words.ts';
import { ownText, textIn } from './content.ts';
import type { Spot } from './example.ts';
import { contentOf, pathReader, select, siblingAt, standing, type Path } from './path.ts';
import { namesOf, tagOf } from './peers.ts';
import { withoutCounts } from './slots.ts';
import { templateFor } from './template.ts';
import { ancestorsOf } from './text-map.ts';

const childrenMatching = (parent: ParentNode, selector: string): Element[] =>
  [...parent.children].filter((child) => child.matches(selector));

/** Selects `child` in its parent, and its counterpart in each of `parents`. */
function stepTo(child: Element, parents: ParentNode[]): string {
  const parent = child.parentNode as ParentNode;
  const tag = tagOf(child);
  const twins = childrenMatching(parent, tag);
  const nth = `:nth-of-type(${twins.indexOf(child) + 1})`;
  const coverage = (name: string): number => parents.filter((each) => childrenMatching(each, name).length > 0).length;
  const text = labelKey(textIn(child)).replaceAll(' ', '-');
  const names = namesOf(child).filter((name) => text.length < 3 || !name.toLowerCase().includes(text));

  // A name such as "overdue" or "up" goes with the value: other rows have another name in the very same place.
  const fromEnd = `:nth-last-of-type(${twins.length - twins.indexOf(child)})`;
  const variesAt = (position: string, name: string): boolean => {
    const having = parents.filter((each) => childrenMatching(each, tag + name).length > 0);
    const others = having.flatMap((each) => childrenMatching(each, `${tag}:not(${name})`));
    const otherFields = new Set(others.map(({ className }) => className));
    return parents.some((each) => {
      const [rival] = childrenMatching(each, tag + position);
      if (!rival || having.includes(each) || otherFields.has(rival.className)) return false;
      const [mine, theirs] = [child, rival].map(({ previousElementSibling }) => previousElementSibling?.className);
      return position === nth ? each.childElementCount === parent.childElementCount : !!mine && mine === theirs;
    });
  };
  const steady = names
    .filter((name) => !variesAt(nth, name) && !variesAt(fromEnd, name))
    .sort((a, b) => coverage(b) - coverage(a));
  const unique = steady.find((name) => childrenMatching(parent, tag + name).length === 1);
  if (unique) return tag + unique;
  // Where rows leave some of these out, an icon tells them apart and a position does not.
  const icon = child.firstElementChild;
  if (icon && !icon.textContent.trim() && parents.some((each) => childrenMatching(each, tag).length < twins.length)) {
    const marked = namesOf(icon)
      .map((name) => `${tag}:has(> ${name})`)
      .find((step) => twins.length > 1 && childrenMatching(parent, step).length === 1 && coverage(step) > 1);
    if (marked) return marked;
  }
  const shifts = names.some((name) => variesAt(fromEnd, name) && !variesAt(nth, name));
  // Both positions together say how many of these the example had, so that a row with more or fewer is noticed.
  const position = shifts ? fromEnd : child.matches('td, th') ? nth : nth + fromEnd;
  return tag + (steady[0] ?? '') + (twins.length === 1 ? '' : position);
}

function stepsTo(element: Element, start: Element, starts: Element[]): string[] {
  const line = ancestorsOf(element);
  const steps: string[] = [];
  let parents = starts;
  for (const child of line.slice(0, line.indexOf(start)).reverse()) {
    const shadowed = child.parentNode instanceof ShadowRoot;
    const scopes = parents.flatMap((each): ParentNode | ParentNode[] => (shadowed ? (each.shadowRoot ?? []) : each));
    const step = stepTo(child, scopes);
    steps.push(`${shadowed ? '>>>' : '>'} ${step}`);
    parents = scopes.flatMap((each) => childrenMatching(each, withoutCounts(step)).slice(0, 1));
  }
  return steps;
}

/** `sample` are some of the `rows`, among them the example's, which starts `run`. */
export function pathTo(
  spot: Spot,
  run: Element[],
  sample: Element[],
  rows: Set<Element>,
  spots: Spot[],
): { path: Path; exact: string } {
  const line = ancestorsOf(spot.element);
  const offset = run.findIndex((each) => line.includes(each));
  const starts = sample.flatMap((row) => siblingAt(row, offset, rows) ?? []);
  const steps = stepsTo(spot.element, run[offset] ?? spot.element, starts);
  const exact: Path = { offset, css: steps.join(' '), attribute: spot.attribute };

  if (spot.part) {
    const labelled = textIn(spot.element).includes(`: ${spot.part}`);
    const own = ownText(spot.element);
    if (!labelled && own !== textIn(spot.element) && own.includes(spot.part)) exact.attribute = 'own';
    const text = contentOf(spot.element, exact.attribute).normalize('NFC');
    const others = starts
      .flatMap((start) => select(start, exact.css).slice(0, 1))
      .map((each) => contentOf(each, exact.attribute));
    const taken = spots.flatMap(({ element, part }) => (element === spot.element && part ? [part] : []));
    if (text !== spot.part) exact.template = templateFor(text, spot.part, others.filter(Boolean), taken);
  }

  // A shorter path is easier to read and outlives more changes. It must agree wherever the exact one finds a value.
  const valuesBy = (path: Path): string[] => sample.map(pathReader(path, rows)).map(textOf);
  const expected = valuesBy(exact);
  const worded = /\p{L}/u.test(exact.template ?? '');
  const shorter = steps.map((_, index) =>
    steps
      .slice(steps.length - 1 - index)
      .join(' ')
      .replace(/^> /, ''),
  );
  const candidates = (exact.css.includes('>>>') ? [] : shorter)
    .flatMap((css) => (worded ? [withoutCounts(css).replace(/:nth-of-type\(\d+\)$/, ''), css] : [css]))
    .filter((css) => worded || /^[^ ]*[.[]|^(h\d|time)\b/.test(css));
  const css = candidates.find((each) => {
    const alone =
      worded ||
      starts.every((start) => standing(select(start, each)).length <= Math.max(1, select(start, exact.css).length));
    return (
      alone && valuesBy({ ...exact, css: each }).every((value, index) => !expected[index] || value === expected[index])
    );
  });
  return { path: { ...exact, css: css ?? exact.css }, exact: withoutCounts(exact.css) };
}
