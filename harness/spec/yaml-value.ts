// Turns a YAML document into plain data. The schema decides whether 007 is the number 7 or the text "007".
import { isAlias, isMap, isScalar, isSeq, visit, type Alias, type Document, type Node, type Scalar } from 'yaml';
import { unionBranches, type JsonSchema } from '../../agent/contract/validate.ts';

export const MAX_DEPTH = 64;
export const TOO_DEEP = `Values are nested deeper than the limit of ${MAX_DEPTH} levels.`;
const MAX_ALIASED_VALUES = 200_000;

export const QUOTE_VARIABLE =
  'YAML reads { as the start of a map, so put the text that has {{name}} in quotes: "{{name}}".';

/** A scalar stays as the text that was written, unless the schema asks for another type. */
function scalarValue({ value, source }: Scalar, schemas: JsonSchema[]): unknown {
  if (typeof value === 'string') return value;
  const wants = (...types: string[]) => schemas.some(({ type = '' }) => types.includes(type));
  if (value === null) return source && wants('string') && !wants('null') ? source : null;
  const typed = typeof value === 'number' ? wants('number', 'integer') : wants(typeof value);
  return typed || (schemas.length > 0 && !wants('string')) ? value : source;
}

function schemasForKey(schemas: JsonSchema[], key: string): JsonSchema[] {
  return schemas.flatMap(({ properties, additionalProperties }) => {
    const schema = properties && Object.hasOwn(properties, key) ? properties[key] : additionalProperties;
    return typeof schema === 'object' ? unionBranches(schema) : [];
  });
}

export function keyText(key: unknown): string | undefined {
  if (!isScalar(key)) return undefined;
  return typeof key.value === 'string' ? key.value : (key.source ?? '');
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

export function toPlainData(
  document: Document,
  schema: JsonSchema | undefined,
  fail: (offset: number, message: string) => never,
): unknown {
  let targets: Map<Alias, Node | undefined> | undefined;
  let aliased = 0;

  /** Inside an alias, `alias` is the outermost one, so that errors point at where it is used. */
  function walk(item: unknown, schemas: JsonSchema[], depth: number, alias?: Alias): unknown {
    const node = item as Node | null;
    const at = (alias ?? node)?.range?.[0] ?? 0;
    if (depth > MAX_DEPTH) fail(at, TOO_DEEP);
    if (alias && ++aliased > MAX_ALIASED_VALUES)
      fail(at, `Aliases expand to more than the limit of ${MAX_ALIASED_VALUES} values.`);
    if (isScalar(node)) return scalarValue(node, schemas);
    if (isAlias(node)) {
      const target = (targets ??= aliasTargets(document)).get(node);
      if (!target)
        fail(at, `There is no anchor &${node.source}. If this is text that starts with *, put it in quotes.`);
      return walk(target, schemas, depth + 1, alias ?? node);
    }
    if (isSeq(node)) {
      const items = schemas.flatMap((schema) => (schema.items ? unionBranches(schema.items) : []));
      return node.items.map((each) => walk(each, items, depth + 1, alias));
    }
    if (!isMap(node)) return null;

    const own = new Map<string, unknown>();
    const merged: [string, unknown][] = [];
    for (const pair of node.items) {
      const key = keyText(pair.key) ?? fail(at, isMap(pair.key) ? QUOTE_VARIABLE : 'A key must be plain text.');
      if (own.has(key)) fail((pair.key as Node).range?.[0] ?? at, `The key ${JSON.stringify(key)} is given twice.`);
      if (key !== '<<') {
        own.set(key, walk(pair.value, schemasForKey(schemas, key), depth + 1, alias));
        continue;
      }
      for (const source of isSeq(pair.value) ? pair.value.items.toReversed() : [pair.value]) {
        const value = walk(source, schemas, depth + 1, alias);
        if (typeof value !== 'object' || value === null)
          fail(at, '<< merges keys and values, such as an alias of a map.');
        for (const entry of Object.entries(value)) merged.push(entry);
      }
    }
    return Object.fromEntries(merged.length > 0 ? [...merged, ...own] : own);
  }

  return walk(document.contents, schema ? unionBranches(schema) : [], 0);
}
