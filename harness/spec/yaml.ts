// Reads a YAML file against a schema. Every error has the file, the line and the column.
import { createHash } from 'node:crypto';
import { resolve } from 'node:path';
import type { Static, TSchema } from '@sinclair/typebox';
import { isMap, isNode, isSeq, LineCounter, parseDocument, type Document, type YAMLError } from 'yaml';
import { HarnessError } from '../../agent/contract/errors.ts';
import { formatPath, validate, type Problem, type JsonSchema } from '../../agent/contract/validate.ts';
import { readBytes, displayPath, decodeText } from './file.ts';
import { keyText, MAX_DEPTH, QUOTE_VARIABLE, TOO_DEEP, toPlainData } from './yaml-value.ts';

export const YAML_MEGABYTES = 5;
const MAX_PROBLEMS = 10;

/** Returns the position of a key, as in `locate('expect', 'rows')`, or of its nearest parent if the key is absent. */
export type Locate = (...path: Problem['path']) => { file: string; line: number; column: number };

function findOffset(document: Document, path: Problem['path']): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const step of path) {
    const pair = isMap(node) ? node.items.find(({ key }) => keyText(key) === String(step)) : undefined;
    const marker = isSeq(node) ? node.items[Number(step)] : pair?.key;
    if (!isNode(marker)) break;
    offset = marker.range?.[0] ?? offset;
    node = pair ? pair.value : marker;
  }
  return offset;
}

function syntaxMessage({ code, message }: YAMLError, line: string): string {
  if (code === 'MULTIPLE_DOCS') return 'A file holds one document: remove this ---.';
  if (code === 'RESOURCE_EXHAUSTION') return TOO_DEEP;
  if (code === 'TAG_RESOLVE_FAILED') return 'YAML reads ! as the start of a tag, so put this text in quotes.';
  if (line.startsWith('```')) return 'Remove the Markdown fence around the YAML.';
  if (/^ *\t/.test(line)) return 'Indent with spaces: YAML does not allow tabs there.';
  if (/(^ *|[:-])\u00a0/.test(line))
    return 'This line has a no-break space, as text copied from a page does. Type a plain space.';
  if (line.replace(/"[^"]*"|'[^']*'/g, '').includes('{{')) return QUOTE_VARIABLE;
  const hint = code === 'BLOCK_AS_IMPLICIT_KEY' ? ' Check the indentation, and put text that has ": " in quotes.' : '';
  return `${message.replace(/\.?$/, '.')}${hint}`;
}

/** With no schema, every scalar is text or null. */
export function parseYaml(file: string, text: string, schema?: JsonSchema): { value: unknown; locate: Locate } {
  const lineCounter = new LineCounter();
  // Very deep nesting would overflow the parser's stack, so the text is cut off before it and then refused.
  const tooDeep = new RegExp(`(?:\\[ *|\\{ *|- +){${MAX_DEPTH * 4}}`).exec(text);
  const source = (tooDeep ? text.slice(0, tooDeep.index) : text).replace(/\r(?!\n)/g, '\n');
  const document = parseDocument(source, { lineCounter, prettyErrors: false, uniqueKeys: false, schema: 'core' });
  function fail(offset: number, message: string): never {
    const { line, col } = lineCounter.linePos(offset);
    throw new HarnessError(`${displayPath(file)}:${line}:${col}: ${message}`);
  }
  if (tooDeep) fail(tooDeep.index, TOO_DEEP);
  const error = document.errors[0] ?? document.warnings.find(({ code }) => code === 'TAG_RESOLVE_FAILED');
  if (error)
    fail(error.pos[0], syntaxMessage(error, source.split('\n')[lineCounter.linePos(error.pos[0]).line - 1] ?? ''));
  const locate: Locate = (...path) => {
    const { line, col } = lineCounter.linePos(findOffset(document, path));
    return { file: resolve(file), line: Math.max(line, 1), column: Math.max(col, 1) };
  };
  return { value: toPlainData(document, schema, fail), locate };
}

/** Throws one error that lists the problems in the file's order, unless there are none. */
export function throwIfProblems(problems: Problem[], locate: Locate): void {
  if (problems.length === 0) return;
  const lines = problems
    .slice(0, MAX_PROBLEMS)
    .map(({ path, message }) => ({ ...locate(...path), path, message }))
    .sort((a, b) => a.line - b.line || a.column - b.column)
    .map(({ file, line, column, path, message }) => {
      const name = JSON.stringify(formatPath(path)).slice(1, -1) || 'The file';
      return `${displayPath(file)}:${line}:${column}: ${name} ${message}`;
    });
  if (problems.length > MAX_PROBLEMS) lines.push('There are more problems after these.');
  throw new HarnessError(lines.join('\n'));
}

/** `check` takes the place of validation, for a file that is better checked piece by piece. */
export function readYaml<S extends TSchema>(
  file: string,
  schema: S,
  check?: (value: unknown) => Problem[],
): { value: Static<S>; hash: string; locate: Locate } {
  const bytes = readBytes(file, YAML_MEGABYTES);
  const { value, locate } = parseYaml(file, decodeText(file, bytes), schema as JsonSchema);
  const result = check ? { problems: check(value) } : validate<Static<S>>(schema, value);
  if ('problems' in result) throwIfProblems(result.problems, locate);
  return { value: value as Static<S>, hash: createHash('sha256').update(bytes).digest('hex'), locate };
}
