// Lets an eval's module see which screenshots and receipts a trial saved.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { RunResult } from 'proofrun';

interface Artifact {
  kind: string;
  path: string;
  url?: string;
}

// The events are read because the record is not final until the module has had its say.
export function savedEvidence({ dir }: RunResult, kind: 'screenshot' | 'receipt'): Artifact[] {
  const lines = readFileSync(join(dir, 'events.jsonl'), 'utf8').split('\n').filter(Boolean);
  const events = lines.map((line) => JSON.parse(line) as { artifact?: Artifact });
  return events.flatMap(({ artifact }) => (artifact?.kind === kind ? [artifact] : []));
}

/** Passes when each path has a screenshot of its own. */
export function checkScreenshots(record: RunResult, name: string, paths: string[]): Record<string, string | boolean> {
  const taken = savedEvidence(record, 'screenshot').map(({ url }) => new URL(url ?? 'about:blank').pathname);
  const missing = paths.filter((path) => !taken.includes(path));
  const actual = missing.length > 0 ? `none of ${missing.join(', ')}` : 'one of each';
  return {
    name,
    passed: paths.length > 0 && missing.length === 0,
    expected: `one of each of ${paths.length} pages`,
    actual,
  };
}
