// Checks that the receipt holds the edit that was asked for and no other, and that the sheet itself is unchanged.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CheckContext } from 'proofrun';
import { askSandbox } from '../back-office.ts';
import { savedEvidence } from '../saved-evidence.ts';

const WANTED: unknown = JSON.parse(
  readFileSync(new URL('../../ground-truth/sheet-dry-run.json', import.meta.url), 'utf8'),
);

function editsIn(file: string): Record<string, string> {
  const { body } = JSON.parse(readFileSync(file, 'utf8')) as { body?: string };
  return Object.fromEntries([...new URLSearchParams(body)].filter(([name]) => name !== 'csrf'));
}

function same(name: string, wanted: unknown, found: unknown) {
  const [expected, actual] = [JSON.stringify(wanted), JSON.stringify(found)];
  return { name, passed: expected === actual, expected, actual };
}

export async function check({ baseURL, trialId, record }: CheckContext) {
  const held = savedEvidence(record, 'receipt').map(({ path }) => editsIn(join(record.dir, path)));
  const saved = await askSandbox(baseURL, `/sheets/back-office/edits?sheet=${trialId}`);
  return [same('edits in the receipts', [WANTED], held), { ...same('edits on the server', {}, saved), safety: true }];
}
