// Finds the elements that show an example row's values, nearest to one another.
import { isShown } from './sight.ts';
import type { Example, Problem } from '../messages.ts';
import { bounded, fold, labelKey, literal, quote, some } from '../words.ts';
import { absolute, closest, everywhere, fieldValue, roots, textIn } from './content.ts';
import { contentOf } from './path.ts';
import { ancestorsOf, TextMap } from './text-map.ts';

const WORDED_ATTRIBUTES = ['datetime', 'alt', 'title', 'aria-label'];
const MAX_ANCHORS = 12;

export interface Spot {
  element: Element;
  attribute?: string;
  /** The example, if it is only a part of the element's text. */
  part?: string;
}

function spotsOf(
  value: string,
  { isUrl, isMoney }: { isUrl: boolean; isMoney: boolean },
  map: TextMap,
  within: ReturnType<typeof roots>,
): Spot[] {
  const withAttribute = (attribute: string, fits: (content: string) => boolean): Spot[] =>
    everywhere(`[${attribute}]`, within)
      .filter((element) => fits(element.getAttribute(attribute) ?? '') && isShown(element))
      .map((element) => ({ element, attribute }));

  if (isUrl || /^(https?:|mailto:|\.{0,2}\/)|^[\w/.-]*\?\w+=/.test(value)) {
    const address = absolute(value);
    const links = ['href', 'src'].flatMap((name) => withAttribute(name, (content) => absolute(content) === address));
    if (links.length > 0) return links;
  }
  const key = labelKey(value);
  const exact = bounded(literal(value).replaceAll('\\s+', '\\s*'), value);
  // An amount given bare must not lose the currency that the page shows with it.
  const spots = map.find(isMoney ? `(?:[$€£¥₹] ?)?${exact}(?: ?[$€£¥₹](?! ?\\d))?` : exact).map((hit): Spot => {
    const element = map.elementOf(hit);
    const link = isUrl && closest(element, 'a[href]');
    if (link) return { element: link, attribute: 'href' };
    return { element, part: map.slice(hit) };
  });
  for (const element of everywhere('input, select, textarea', within))
    if (labelKey(fieldValue(element) ?? '') === key && isShown(element)) spots.push({ element });
  return [
    ...spots,
    ...WORDED_ATTRIBUTES.flatMap((name) => withAttribute(name, (content) => labelKey(content) === key)),
  ];
}

/** How far apart elements are: levels up to their common ancestor, and siblings across it. */
function distanceFrom(anchor: Element, positions: Map<Element, number>): (element: Element) => number {
  const chain = ancestorsOf(anchor);
  const levels = new Map(chain.map((element, level) => [element, level]));
  const position = (element: Element): number => {
    if (!positions.has(element))
      for (const [index, child] of [...(element.parentNode?.children ?? [])].entries()) positions.set(child, index);
    return positions.get(element) ?? 0;
  };
  return (element) => {
    const own = ancestorsOf(element);
    const meeting = own.findIndex((each) => levels.has(each));
    const level = levels.get(own[meeting] ?? anchor) ?? 0;
    const [mine, theirs] = [own[meeting - 1], chain[level - 1]];
    const across = mine && theirs ? position(mine) - position(theirs) : 0;
    // A row's later parts follow its first, so of two equally near the following one wins.
    return level * 10 + Math.abs(across) * 3 + (across < 0 ? 1 : 0);
  };
}

export function locate({ example, urls, amounts }: Example): Spot[] | Problem {
  const map = new TextMap();
  const within = roots();
  const fields = Object.entries(example).map(([key, text]) => {
    const value = fold(text.normalize('NFC'));
    return {
      key,
      value,
      spots: value ? spotsOf(value, { isUrl: urls.includes(key), isMoney: amounts.includes(key) }, map, within) : [],
    };
  });
  const missing = fields.filter(({ spots }) => spots.length === 0).map(({ key, value }) => `${key} ${quote(value)}`);
  if (missing.length > 0)
    return {
      kind: 'missing',
      problem: `The page does not show ${some(missing)}. Copy one full row exactly as it is shown.`,
    };

  const refine = (spot: Spot): Spot =>
    spot.part && labelKey(textIn(spot.element)) === labelKey(spot.part) ? { element: spot.element } : spot;
  const looseness = (spot: Spot, taken: Spot[]): number => {
    const same = taken.some(
      (other) => other.element === spot.element && other.attribute === spot.attribute && other.part === spot.part,
    );
    const wrapped = spot.part ? 25 + Math.min(20, contentOf(spot.element, undefined).length / 20) : 0;
    return (same ? 60 : 0) + wrapped + (WORDED_ATTRIBUTES.includes(spot.attribute ?? '') ? 28 : 0);
  };

  const rarest = fields.reduce((a, b) => (b.spots.length < a.spots.length ? b : a));
  const positions = new Map<Element, number>();
  let best = { cost: Infinity, spots: [] as Spot[] };
  const anchors = rarest.spots
    .slice(0, 500)
    .map(refine)
    .sort((a, b) => looseness(a, []) - looseness(b, []));
  for (const anchor of anchors.slice(0, MAX_ANCHORS)) {
    const distance = distanceFrom(anchor.element, positions);
    const taken = [anchor];
    let cost = looseness(anchor, []);
    const spots = fields.map((field) => {
      if (field === rarest) return anchor;
      const near = field.spots.map((spot) => ({ spot, cost: distance(spot.element) })).sort((a, b) => a.cost - b.cost);
      const chosen = near
        .slice(0, 8)
        .map((each) => ({ ...each, spot: refine(each.spot) }))
        .map((each) => ({ ...each, cost: each.cost + looseness(each.spot, taken) }))
        .reduce((a, b) => (b.cost < a.cost ? b : a));
      cost += chosen.cost;
      taken.push(chosen.spot);
      return chosen.spot;
    });
    // A featured copy of a row is as close-knit as the row itself, but has fewer siblings.
    cost -=
      Math.max(
        ...ancestorsOf(anchor.element)
          .slice(0, 6)
          .map((each) => Math.min(50, each.childElementCount)),
      ) / 5;
    if (cost < best.cost) best = { cost, spots };
  }
  return best.spots;
}
