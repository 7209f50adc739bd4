// A user's file as bytes and as text, with a plain error when it is missing, too large or in another encoding.
import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { relative } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import { HarnessError, messageOf } from '../../agent/contract/errors.ts';

/** A path as messages show it: relative, unless that is longer. */
export function shownPath(file: string): string {
  const near = relative('.', file) || '.';
  return near.length <= file.length ? near : file;
}

export function readBytes(file: string, megabytes: number): Buffer {
  const refuse = (why: string) => new HarnessError(`${shownPath(file)}: ${why}.`);
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats) throw refuse('there is no such file');
    if (!stats.isFile())
      throw refuse(stats.isDirectory() ? 'this is a folder, not a file' : 'this is not an ordinary file');
    if (stats.size > megabytes * 2 ** 20) throw refuse(`the file is larger than the limit of ${megabytes} MB`);
    return readFileSync(file);
  } catch (error) {
    throw error instanceof HarnessError ? error : refuse(`the file cannot be read (${messageOf(error)})`);
  }
}

/**
 * A byte order mark overrides `encoding`. What is not UTF-8 is taken as Windows-1252, which Excel's plain "CSV" writes.
 * Text that did not decode is refused, because it would be misread.
 */
export function textOf(
  file: string,
  bytes: Uint8Array,
  encoding: string = isUtf8(bytes) ? 'utf-8' : 'windows-1252',
  remedy = 'Save it as UTF-8.',
): string {
  const text = legacyHookDecode(bytes, encoding);
  const bad = Math.max(text.indexOf('\ufffd'), text.indexOf('\0'));
  if (bad < 0) return text;
  const line = text.slice(0, bad).split('\n').length;
  throw new HarnessError(`${shownPath(file)}:${line}: this is not text in the encoding ${encoding}. ${remedy}`);
}
