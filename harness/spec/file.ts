// Reads a user's file as bytes or text, with a plain error when it is missing, too large or in another encoding.
import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { relative } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import { HarnessError, errorMessage } from '../../agent/contract/errors.ts';

/** Returns the path to show in a message, which is the relative one unless that is longer. */
export function displayPath(file: string): string {
  const relativePath = relative('.', file) || '.';
  return relativePath.length <= file.length ? relativePath : file;
}

export const readBytes = (file: string, megabytes: number): Buffer =>
  openFile(file, megabytes, () => readFileSync(file));

/** Calls `open` if the file is an ordinary one within the limit. */
export function openFile<T>(file: string, megabytes: number, open: () => T): T {
  const refuse = (why: string) => new HarnessError(`${displayPath(file)}: ${why}.`);
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats) throw refuse('there is no such file');
    if (!stats.isFile())
      throw refuse(stats.isDirectory() ? 'this is a folder, not a file' : 'this is not an ordinary file');
    if (stats.size > megabytes * 2 ** 20) throw refuse(`the file is larger than the limit of ${megabytes} MB`);
    return open();
  } catch (error) {
    throw error instanceof HarnessError ? error : refuse(`the file cannot be read (${errorMessage(error)})`);
  }
}

/**
 * Decodes a file. A byte order mark overrides `encoding`. Bytes that are not UTF-8 default to Windows-1252, which is
 * what Excel's plain "CSV" writes. Text that does not decode cleanly is refused, because it would be misread.
 */
export function decodeText(
  file: string,
  bytes: Uint8Array,
  encoding: string = isUtf8(bytes) ? 'utf-8' : 'windows-1252',
  remedy = 'Save it as UTF-8.',
): string {
  const text = legacyHookDecode(bytes, encoding);
  const bad = Math.max(text.indexOf('\ufffd'), text.indexOf('\0'));
  if (bad < 0) return text;
  const line = text.slice(0, bad).split('\n').length;
  throw new HarnessError(`${displayPath(file)}:${line}: this is not text in the encoding ${encoding}. ${remedy}`);
}
