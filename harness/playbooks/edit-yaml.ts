// Changes values in a YAML text and leaves every other character alone, so that comments and layout survive.
import { isDeepStrictEqual } from 'node:util';
import { isAlias, isCollection, isMap, isNode, isSeq, Lexer, parseDocument, stringify } from 'yaml';
import type { Document, Node, YAMLMap } from 'yaml';
import { isRecord } from '../../agent/contract/json.ts';
import { keyText } from '../spec/yaml-value.ts';

type Path = (string | number)[];

const ONE_LINE = { collectionStyle: 'flow', lineWidth: 0, singleQuote: true, aliasDuplicateObjects: false } as const;

/** The value is written as an item of a list, so that its text is quoted as it must be inside brackets. */
export const inline = (value: unknown): string => stringify([value], ONE_LINE).trim().slice(1, -1).trim();

const parse = (text: string): Document => parseDocument(text.replace(/\r(?!\n)/g, '\n'), { uniqueKeys: false });

/** An alias leads to its anchor, so a value that several steps share is changed once. */
function nodeAt(document: Document, path: Path): Node | undefined {
  let node: unknown = document.contents;
  for (const key of path) {
    if (isSeq(node)) node = node.items[Number(key)];
    else node = isMap(node) ? node.items.find((pair) => keyText(pair.key) === key)?.value : undefined;
    if (isAlias(node)) node = node.resolve(document);
  }
  return isNode(node) ? node : undefined;
}

/** The range of a block takes in the comments after it, so its end is that of its last value. */
function endOf(node: Node): number {
  if (!isCollection(node) || node.flow) return node.range![1];
  const last = isMap(node) ? node.items.at(-1)?.value : node.items.at(-1);
  return isNode(last) ? endOf(last) : node.range![1];
}

/** A line break, and the spaces that lead back to the column of `offset`. */
function newLineAt(text: string, offset: number): string {
  const line =
    text
      .slice(0, offset)
      .split(/[\r\n]/)
      .at(-1) ?? '';
  return (/\r\n|\r|\n/.exec(text)?.[0] ?? '\n') + ' '.repeat(line.length);
}

const splice = (text: string, from: number, to: number, added: string): string =>
  text.slice(0, from) + added + text.slice(to);

function replace(text: string, node: Node, value: unknown): string {
  const [from] = node.range!;
  const old = text.slice(from, endOf(node)).trimEnd();
  const newLine = newLineAt(text, from);
  const comments = [...new Lexer().lex(old)].filter((token) => token.startsWith('#'));
  // A block list may start in the column of its key, where brackets may not.
  const indent = isSeq(node) && !node.flow ? '  ' : '';
  return splice(text, from, from + old.length, [...comments, indent + inline(value)].join(newLine));
}

function addKey(text: string, map: YAMLMap, key: string, value: unknown): string {
  const last = map.items.at(-1)!;
  const pair = `${inline(key)}: ${inline(value)}`;
  const end = text.slice(0, endOf(last.value as Node)).trimEnd().length;
  if (map.flow) return splice(text, end, end, `, ${pair}`);
  const lineEnd = end + text.slice(end).search(/[\r\n]|$/);
  return splice(text, lineEnd, lineEnd, newLineAt(text, (last.key as Node).range![0]) + pair);
}

/** Changes the value at `path` from `old` to `value`, rewriting as little as it can. */
export function changeValue(text: string, path: Path, old: unknown, value: unknown): string {
  if (isDeepStrictEqual(old, value)) return text;
  const document = parse(text);
  const node = nodeAt(document, path);
  if (!node) return addKey(text, nodeAt(document, path.slice(0, -1)) as YAMLMap, String(path.at(-1)), value);
  const keepsKeys = isMap(node) && isRecord(old) && isRecord(value) && Object.keys(old).every((key) => key in value);
  if (!keepsKeys) return replace(text, node, value);
  return Object.keys(value).reduce((soFar, key) => changeValue(soFar, [...path, key], old[key], value[key]), text);
}

/** Puts values in front of the item at `path`, which ends with its index in a list. */
export function insertBefore(text: string, path: Path, values: unknown[]): string {
  const list = nodeAt(parse(text), path.slice(0, -1));
  if (!isSeq(list) || values.length === 0) return text;
  const index = Number(path.at(-1));
  const items = values.map(inline);
  if (list.flow) {
    const at = index === 0 ? list.range![0] + 1 : (list.items[index - 1] as Node).range![1];
    return splice(text, at, at, items.map((item) => (index === 0 ? `${item}, ` : `, ${item}`)).join(''));
  }
  const newLine = newLineAt(text, list.range![0]);
  const [start] = (list.items[index] as Node).range!;
  const dash = [...text.slice(0, start).matchAll(/(?<=^ *)-(?=\s)/gm)].at(-1)!.index;
  return splice(text, dash, dash, items.map((item) => `- ${item}${newLine}`).join(''));
}
