// From an example's elements to the row that holds them, the rows like it, and a selector for them all.
import { everywhere, parentOf, roots } from './content.ts';
import { ancestorsOf, commonAncestor } from './text-map.ts';

const CELL = 'td, th, [role=cell], [role=gridcell]';
const NAMING_ATTRIBUTES = ['data-testid', 'itemprop', 'data-field', 'data-label', 'role'];

export interface Rows {
  /** The example row's first element, and as many following siblings as its fields reach. */
  run: Element[];
  peers: Element[];
  /** For rows that only their position among like siblings sets apart. */
  position?: string;
}

/** Selectors for what an element is called, leaving out names that a build or a database made up. */
export function namesOf(element: Element): string[] {
  const stable = (name: string): boolean =>
    /^[a-z_][\w-]*$/i.test(name) && !/\d{3}|^(css|sc|jsx|svelte|ng)-|\d[a-z]+\d/i.test(name);
  const attributes = NAMING_ATTRIBUTES.flatMap((name) => {
    const value = element.getAttribute(name) ?? '';
    return /^[a-z_][a-z_-]*$/i.test(value) ? [`[${name}=${value}]`] : [];
  });
  return [...[...element.classList].filter(stable).map((name) => `.${name}`), ...attributes];
}

export const tagOf = (element: Element): string => CSS.escape(element.localName);

function idOf(element: Element): string {
  return /^[a-z][a-z_-]*$/i.test(element.id) ? `#${element.id}` : '';
}

function shapeOf(element: Element, prefix = '', depth = 3, shape = new Set<string>()): Set<string> {
  let child = (element.shadowRoot ?? element).firstElementChild;
  for (let seen = 0; child && seen < 20; child = child.nextElementSibling, seen++) {
    const path = `${prefix}/${child.localName}`;
    shape.add(path);
    if (child.classList[0]) shape.add(`${path}.${child.classList[0]}`);
    if (depth > 1) shapeOf(child, path, depth - 1, shape);
  }
  return shape;
}

function sharesName(a: Element, b: Element): boolean {
  return a.className === b.className || [...a.classList].some((name) => b.classList.contains(name));
}

/** Siblings and cousins of the same shape. */
function peersOf(row: Element): Element[] {
  const root = row.getRootNode() as Document | ShadowRoot;
  let parents: ParentNode[] = [root];
  const line = ancestorsOf(row).filter((each) => each !== row && each.getRootNode() === root);
  for (const model of line.reverse()) {
    const alike = (each: Element): boolean =>
      each.localName === model.localName && idOf(each) === idOf(model) && sharesName(each, model);
    parents = parents.flatMap((parent) => [...parent.children].filter(alike));
  }
  const shape = shapeOf(row);
  const listed = row.matches('li, [role=listitem], [role=row], article');
  // Replies and subtasks are rows within rows.
  const kind = row.classList[0] && `${tagOf(row)}.${CSS.escape(row.classList[0])}`;
  if (listed && kind) {
    const nested = parents.flatMap((parent) => [...parent.querySelectorAll(`:scope > ${kind} ${kind}`)]);
    parents = [...new Set([...parents, ...nested.flatMap((each) => each.parentNode ?? [])])];
  }
  return parents.flatMap((parent) =>
    [...parent.children].filter((each) => {
      if (each.localName !== row.localName) return false;
      const other = shapeOf(each);
      if (listed && each.className === row.className && parent === row.parentNode) return true;
      if (shape.size === 0 || other.size === 0) return shape.size + other.size < 3 && (listed || sharesName(each, row));
      const shared = [...shape].filter((part) => other.has(part)).length;
      const overlap = shared / Math.max(shape.size, other.size);
      return overlap >= (row.className && each.className === row.className ? 0.25 : 0.5);
    }),
  );
}

/** Rows of one element each: the lowest level that repeats, widened to the element that the list is made of. */
function singleRows(holder: Element): Rows | undefined {
  const start = holder.closest(CELL)?.parentElement;
  const levels = ancestorsOf(holder).filter((each) => !each.matches('body, html'));
  const inCell =
    start && peersOf(holder).every((peer) => peer === holder || peer.closest(CELL) !== holder.closest(CELL));
  let found: Rows | undefined;
  for (const row of levels.slice(inCell ? levels.indexOf(start) : 0).slice(0, 10)) {
    const peers = peersOf(row);
    if (peers.length < 2) continue;
    found = { run: [row], peers };
    const inline = !row.firstElementChild && row.localName === 'span' && peersOf(parentOf(row) ?? row).length > 1;
    if (!inline && new Set(peers.map((peer) => peer.parentNode)).size < peers.length) break;
  }
  return found;
}

/** Rows of several siblings each, such as a dt and its dd. */
function runRows(holder: Element, elements: Element[]): Rows | undefined {
  if (holder.matches('tr, [role=row]')) return undefined;
  const children = [...holder.children];
  const indices = elements.map((element) => children.findIndex((child) => child.contains(element)));
  const [from, to] = [Math.min(...indices), Math.max(...indices)];
  const run = children.slice(from, to + 1);
  const [row] = run;
  if (from < 0 || from === to || !row) return undefined;

  let peers = peersOf(row);
  const inside = run.slice(1).filter((each) => peers.includes(each));
  const name = namesOf(row).find((each) => !inside.some((other) => other.matches(each)));
  let position: string | undefined;
  if (inside.length > 0 && name) peers = peers.filter((peer) => peer.matches(name));
  else if (inside.length > 0) {
    const tracks = getComputedStyle(holder).gridTemplateColumns.split(' ').length;
    const period = Math.max(tracks, run.length);
    position = `:nth-child(${period}n+${(from % period) + 1})`;
    peers = peers.filter((peer) => peer.matches(position ?? ''));
  }
  return peers.filter((peer) => peer.parentNode === holder).length > 1 ? { run, peers, position } : undefined;
}

/** The ways to see the example as one of many rows, the likeliest first. There is always one. */
export function rowsAround(elements: Element[]): Rows[] {
  const holder = commonAncestor(elements);
  const single = singleRows(holder);
  const run = runRows(holder, elements);
  const only = holder.closest('li, tr, article') ?? holder;
  const likely = run?.position ? [single, run] : [run, single];
  return [...likely.filter((each) => each !== undefined), { run: [only], peers: [only] }];
}

/** The shortest selector that has a name in it and takes in no other list. `lead` is a path that every row has. */
export function selectorFor({ run, peers, position = '' }: Rows, lead: string): string {
  const within = roots();
  const wanted = new Set(peers);
  const lists = new Set(peers.map((peer) => peer.parentNode));
  const stepFor = (model: Element, level: Element[]): string => {
    if (level.length === 1 && model !== run[0] && idOf(model)) return idOf(model);
    const names = namesOf(model).filter((name) => level.every((each) => each.matches(name)));
    const siblings = [...(model.parentNode?.children ?? [])];
    const spread = (name: string): number => siblings.filter((each) => each.matches(name)).length;
    return tagOf(model) + (names.sort((a, b) => spread(a) - spread(b))[0] ?? '');
  };

  const candidates: string[] = [];
  let level = peers;
  let selector = '';
  let named = false;
  for (let model: Element | null | undefined = run[0], depth = 0; model; model = model.parentElement, depth++) {
    const step = stepFor(model, level);
    selector = depth === 0 ? step + position : `${step} > ${selector}`;
    named ||= step !== tagOf(model);
    if (named || depth >= 2 || !model.parentElement) candidates.push(selector);
    level = [...new Set(level.flatMap((each) => each.parentElement ?? []))];
  }
  const rowNamed = !!run[0] && stepFor(run[0], peers) !== tagOf(run[0]);
  const narrowing = lead && !/>>>|:has/.test(lead) && peers.every((peer) => peer.matches(`:has(${lead})`));
  const strays = (each: string): number =>
    everywhere(each, within).filter(
      (row) => !wanted.has(row) && !(rowNamed && lists.has(row.parentNode) && !run.includes(row)),
    ).length;
  let best = { selector, strays: Infinity };
  for (const each of candidates.flatMap((plain) => (narrowing ? [plain, `${plain}:has(${lead})`] : [plain]))) {
    const count = strays(each);
    if (count < best.strays) best = { selector: each, strays: count };
    if (count === 0) break;
  }
  return best.selector;
}
