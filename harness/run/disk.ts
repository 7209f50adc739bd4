// Writing to disk, with errors that a user can act on.
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { HarnessError, messageOf } from '../../agent/contract/errors.ts';

export function cannotWrite(path: string, error: unknown): HarnessError {
  const full = error instanceof Error && 'code' in error && (error.code === 'ENOSPC' || error.code === 'EDQUOT');
  const cause = full
    ? 'the disk is full. Free some space, or save runs elsewhere with PROOFRUN_REPORTS.'
    : messageOf(error);
  return new HarnessError(`Cannot write ${path}: ${cause}`);
}

/** A reader sees the old file or the new one, never half of either. */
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

/** Any text as part of a file's name. */
export function slug(text: string): string {
  return (
    text
      .replace(/[^\w.-]+/g, '-')
      .replace(/^[.-]+|-+$/g, '')
      .slice(0, 60) || 'x'
  );
}
