// Finds the row that holds an example's elements, the rows like it (its peers), and a selector for them all.
import { documentRoots, parentOf, queryAllRoots, selfAndAncestors } from '../content.ts';
import { commonAncestor } from '../text-map.ts';

const CELL = 'td, th, [role=cell], [role=gridcell]';
const NAMING_ATTRIBUTES = ['data-testid', 'itemprop', 'data-field', 'data-label', 'role'];

export interface RowSet {
  /** The example row's first element, and the following siblings that hold its other fields. */
  run: Element[];
  peers: Element[];
  /** An `:nth-child` selector, for rows that differ from their siblings only by position, as in a CSS grid. */
  position?: string;
}

/** Lists selectors for an element's classes and naming attributes, without generated names such as `css-1x2y3`. */
export function nameSelectors(element: Element): string[] {
  const stable = (name: string): boolean =>
    /^[a-z_][\w-]*$/i.test(name) && !/\d{3}|^(css|sc|jsx|svelte|ng)-|\d[a-z]+\d/i.test(name);
  const attributes = NAMING_ATTRIBUTES.flatMap((name) => {
    const value = element.getAttribute(name) ?? '';
    return /^[a-z_][a-z_-]*$/i.test(value) ? [`[${name}=${value}]`] : [];
  });
  return [...[...element.classList].filter(stable).map((name) => `.${name}`), ...attributes];
}

export const tagSelector = (element: Element): string => CSS.escape(element.localName);

function idSelector(element: Element): string {
  return /^[a-z][a-z_-]*$/i.test(element.id) ? `#${element.id}` : '';
}

function innerStructure(element: Element, prefix = '', depth = 3, shape = new Set<string>()): Set<string> {
  let child = (element.shadowRoot ?? element).firstElementChild;
  for (let seen = 0; child && seen < 20; child = child.nextElementSibling, seen++) {
    const path = `${prefix}/${child.localName}`;
    shape.add(path);
    if (child.classList[0]) shape.add(`${path}.${child.classList[0]}`);
    if (depth > 1) innerStructure(child, path, depth - 1, shape);
  }
  return shape;
}

function sharesName(a: Element, b: Element): boolean {
  return a.className === b.className || [...a.classList].some((name) => b.classList.contains(name));
}

/** Finds the siblings and cousins that have the same inner structure as `row`. */
function findPeers(row: Element): Element[] {
  const root = row.getRootNode() as Document | ShadowRoot;
  let parents: ParentNode[] = [root];
  const line = selfAndAncestors(row).filter((each) => each !== row && each.getRootNode() === root);
  for (const model of line.reverse()) {
    const alike = (each: Element): boolean =>
      each.localName === model.localName && idSelector(each) === idSelector(model) && sharesName(each, model);
    parents = parents.flatMap((parent) => [...parent.children].filter(alike));
  }
  const shape = innerStructure(row);
  const listed = row.matches('li, [role=listitem], [role=row], article');
  // Rows may be nested in other rows, as replies and subtasks are.
  const kind = row.classList[0] && `${tagSelector(row)}.${CSS.escape(row.classList[0])}`;
  if (listed && kind) {
    const nested = parents.flatMap((parent) => [...parent.querySelectorAll(`:scope > ${kind} ${kind}`)]);
    parents = [...new Set([...parents, ...nested.flatMap((each) => each.parentNode ?? [])])];
  }
  return parents.flatMap((parent) =>
    [...parent.children].filter((each) => {
      if (each.localName !== row.localName) return false;
      const other = innerStructure(each);
      if (listed && each.className === row.className && parent === row.parentNode) return true;
      if (shape.size === 0 || other.size === 0) return shape.size + other.size < 3 && (listed || sharesName(each, row));
      const shared = [...shape].filter((part) => other.has(part)).length;
      const overlap = shared / Math.max(shape.size, other.size);
      return overlap >= (row.className && each.className === row.className ? 0.25 : 0.5);
    }),
  );
}

/** Finds rows that are one element each, by going up from `container` until an element repeats within one parent. */
function singleElementRows(container: Element): RowSet | undefined {
  const start = container.closest(CELL)?.parentElement;
  const levels = selfAndAncestors(container).filter((each) => !each.matches('body, html'));
  const inCell =
    start && findPeers(container).every((peer) => peer === container || peer.closest(CELL) !== container.closest(CELL));
  let found: RowSet | undefined;
  for (const row of levels.slice(inCell ? levels.indexOf(start) : 0).slice(0, 10)) {
    const peers = findPeers(row);
    if (peers.length < 2) continue;
    found = { run: [row], peers };
    const inline = !row.firstElementChild && row.localName === 'span' && findPeers(parentOf(row) ?? row).length > 1;
    if (!inline && new Set(peers.map((peer) => peer.parentNode)).size < peers.length) break;
  }
  return found;
}

/** Finds rows that are several siblings each, such as a `dt` and its `dd`. */
function multiElementRows(container: Element, elements: Element[]): RowSet | undefined {
  if (container.matches('tr, [role=row]')) return undefined;
  const children = [...container.children];
  const indices = elements.map((element) => children.findIndex((child) => child.contains(element)));
  const from = Math.min(...indices);
  const to = Math.max(...indices);
  const run = children.slice(from, to + 1);
  const [row] = run;
  if (from < 0 || from === to || !row) return undefined;

  let peers = findPeers(row);
  const inside = run.slice(1).filter((each) => peers.includes(each));
  const name = nameSelectors(row).find((each) => !inside.some((other) => other.matches(each)));
  let position: string | undefined;
  if (inside.length > 0 && name) peers = peers.filter((peer) => peer.matches(name));
  else if (inside.length > 0) {
    const tracks = getComputedStyle(container).gridTemplateColumns.split(' ').length;
    const period = Math.max(tracks, run.length);
    position = `:nth-child(${period}n+${(from % period) + 1})`;
    peers = peers.filter((peer) => peer.matches(position ?? ''));
  }
  return peers.filter((peer) => peer.parentNode === container).length > 1 ? { run, peers, position } : undefined;
}

/** Lists the possible sets of rows around the example, the most likely first. The last is the example row alone. */
export function candidateRows(elements: Element[]): RowSet[] {
  const container = commonAncestor(elements);
  const single = singleElementRows(container);
  const run = multiElementRows(container, elements);
  const only = container.closest('li, tr, article') ?? container;
  const likely = run?.position ? [single, run] : [run, single];
  return [...likely.filter((each) => each !== undefined), { run: [only], peers: [only] }];
}

/**
 * Builds the shortest selector that matches these rows and no others.
 * `lead` is the path of one field. The selector may require it with `:has()` to rule out other elements.
 */
export function buildRowSelector({ run, peers, position = '' }: RowSet, lead: string): string {
  const within = documentRoots();
  const wanted = new Set(peers);
  const lists = new Set(peers.map((peer) => peer.parentNode));
  const stepFor = (model: Element, level: Element[]): string => {
    if (level.length === 1 && model !== run[0] && idSelector(model)) return idSelector(model);
    const names = nameSelectors(model).filter((name) => level.every((each) => each.matches(name)));
    const siblings = [...(model.parentNode?.children ?? [])];
    const spread = (name: string): number => siblings.filter((each) => each.matches(name)).length;
    return tagSelector(model) + (names.sort((a, b) => spread(a) - spread(b))[0] ?? '');
  };

  const candidates: string[] = [];
  let level = peers;
  let selector = '';
  let named = false;
  for (let model: Element | null | undefined = run[0], depth = 0; model; model = model.parentElement, depth++) {
    const step = stepFor(model, level);
    selector = depth === 0 ? step + position : `${step} > ${selector}`;
    named ||= step !== tagSelector(model);
    if (named || depth >= 2 || !model.parentElement) candidates.push(selector);
    level = [...new Set(level.flatMap((each) => each.parentElement ?? []))];
  }
  const rowNamed = !!run[0] && stepFor(run[0], peers) !== tagSelector(run[0]);
  const narrowing = lead && !/>>>|:has/.test(lead) && peers.every((peer) => peer.matches(`:has(${lead})`));
  const unwanted = (each: string): number =>
    queryAllRoots(each, within).filter(
      (row) => !wanted.has(row) && !(rowNamed && lists.has(row.parentNode) && !run.includes(row)),
    ).length;
  let best = { selector, unwanted: Infinity };
  for (const each of candidates.flatMap((plain) => (narrowing ? [plain, `${plain}:has(${lead})`] : [plain]))) {
    const count = unwanted(each);
    if (count < best.unwanted) best = { selector: each, unwanted: count };
    if (count === 0) break;
  }
  return best.selector;
}
