// A YAML document as plain data. The schema decides whether 007 is a number or keeps its spelling.
import { isAlias, isMap, isScalar, isSeq, visit, type Alias, type Document, type Node, type Scalar } from 'yaml';
import { branchesOf, type Shape } from '../../agent/contract/validate.ts';

export const MAX_DEPTH = 64;
const MAX_ALIASED_VALUES = 200_000;

export const QUOTE_VARIABLE =
  'YAML reads { as the start of a map, so put the text that has {{name}} in quotes: "{{name}}".';

/** Where no schema says otherwise, a scalar is text. */
function scalarOf({ value, source }: Scalar, shapes: Shape[]): unknown {
  if (typeof value === 'string') return value;
  const wants = (...types: string[]) => shapes.some(({ type = '' }) => types.includes(type));
  if (value === null) return source && wants('string') && !wants('null') ? source : null;
  const typed = typeof value === 'number' ? wants('number', 'integer') : wants(typeof value);
  return typed || (shapes.length > 0 && !wants('string')) ? value : source;
}

function shapesAt(shapes: Shape[], key: string): Shape[] {
  return shapes.flatMap(({ properties, additionalProperties }) => {
    const shape = properties && Object.hasOwn(properties, key) ? properties[key] : additionalProperties;
    return typeof shape === 'object' ? branchesOf(shape) : [];
  });
}

export function keyText(key: unknown): string | undefined {
  return isScalar(key) ? (typeof key.value === 'string' ? key.value : (key.source ?? '')) : undefined;
}

function aliasTargets(document: Document): Map<Alias, Node | undefined> {
  const anchors = new Map<string, Node>();
  const targets = new Map<Alias, Node | undefined>();
  visit(document, {
    Node(_, node) {
      if (isAlias(node)) targets.set(node, anchors.get(node.source));
      else if (node.anchor) anchors.set(node.anchor, node);
    },
  });
  return targets;
}

export function valueOf(
  document: Document,
  schema: Shape | undefined,
  fail: (offset: number, message: string) => never,
): unknown {
  let targets: Map<Alias, Node | undefined> | undefined;
  let aliased = 0;

  function walk(item: unknown, shapes: Shape[], depth: number, alias?: Alias): unknown {
    const node = item as Node | null;
    const at = (alias ?? node)?.range?.[0] ?? 0;
    if (depth > MAX_DEPTH) fail(at, `Values are nested deeper than the limit of ${MAX_DEPTH} levels.`);
    if (alias && ++aliased > MAX_ALIASED_VALUES)
      fail(at, `Aliases expand to more than the limit of ${MAX_ALIASED_VALUES} values.`);
    if (isScalar(node)) return scalarOf(node, shapes);
    if (isAlias(node)) {
      const target = (targets ??= aliasTargets(document)).get(node);
      if (!target)
        fail(at, `There is no anchor &${node.source}. If this is text that starts with *, put it in quotes.`);
      return walk(target, shapes, depth + 1, alias ?? node);
    }
    if (isSeq(node)) {
      const items = shapes.flatMap((shape) => (shape.items ? branchesOf(shape.items) : []));
      return node.items.map((each) => walk(each, items, depth + 1, alias));
    }
    if (!isMap(node)) return null;

    const own = new Map<string, unknown>();
    const merged: [string, unknown][] = [];
    for (const pair of node.items) {
      const key = keyText(pair.key) ?? fail(at, isMap(pair.key) ? QUOTE_VARIABLE : 'A key must be plain text.');
      if (own.has(key)) fail((pair.key as Node).range?.[0] ?? at, `The key ${JSON.stringify(key)} is given twice.`);
      if (key !== '<<') {
        own.set(key, walk(pair.value, shapesAt(shapes, key), depth + 1, alias));
        continue;
      }
      for (const source of isSeq(pair.value) ? pair.value.items.toReversed() : [pair.value]) {
        const value = walk(source, shapes, depth + 1, alias);
        if (typeof value !== 'object' || value === null)
          fail(at, '<< merges keys and values, such as an alias of a map.');
        for (const entry of Object.entries(value)) merged.push(entry);
      }
    }
    return Object.fromEntries(merged.length > 0 ? [...merged, ...own] : own);
  }

  return walk(document.contents, schema ? branchesOf(schema) : [], 0);
}
