// Writes to disk, with errors that a user can act on.
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { HarnessError, errorMessage } from '../../../agent/contract/errors.ts';

const DISK_FULL = 'the disk is full. Free some space, or save runs elsewhere with PROOFRUN_REPORTS.';
/** A full disk fails many writes. This one message stands for all of them. */
export const CANNOT_SAVE = `Cannot save the run: ${DISK_FULL}`;

/** Errors from Playwright and its workers come only as text, in which Node names the system's error code. */
export function isDiskFull(message: string): boolean {
  return message.includes(DISK_FULL) || /\b(ENOSPC|EDQUOT): /.test(message);
}

export function cannotWrite(path: string, error: unknown): HarnessError {
  const full = error instanceof Error && 'code' in error && (error.code === 'ENOSPC' || error.code === 'EDQUOT');
  const cause = full ? DISK_FULL : errorMessage(error);
  return new HarnessError(`Cannot write ${path}: ${cause}`);
}

/** Writes to a temporary file and renames it, so that a reader never sees a half-written file. */
export function writeAtomically(file: string, contents: string | Uint8Array): void {
  const draft = `${file}.${process.pid}.tmp`;
  let started = false;
  try {
    mkdirSync(dirname(file), { recursive: true });
    started = true;
    writeFileSync(draft, contents);
    renameSync(draft, file);
  } catch (error) {
    if (started) rmSync(draft, { force: true });
    throw cannotWrite(file, error);
  }
}

/** Makes any text safe to use as part of a file's name. */
export function slug(text: string): string {
  const safe = text.replace(/[^\w.-]+/g, '-').replace(/^[.-]+|-+$/g, '');
  return safe.slice(0, 60) || 'x';
}
