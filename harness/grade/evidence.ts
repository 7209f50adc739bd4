// Whether a trial saved the evidence that its task asks for, and whether that evidence is sound.
import { createHash } from 'node:crypto';
import { PNG } from 'pngjs';
import type { Artifact } from '../../agent/contract/result.ts';
import type { Observed } from './record.ts';

/** Larger pictures are judged by their header alone: decoding one would take gigabytes. */
const MAX_PIXELS = 100_000_000;

export const isErrorStatus = (httpStatus = 0): boolean => httpStatus >= 400;

export function tampering(observed: Observed): string[] {
  return observed.artifacts.flatMap((artifact) => {
    const bytes = observed.read(artifact);
    if (!bytes) return [`The artifact ${artifact.path} is gone.`];
    const same = createHash('sha256').update(bytes).digest('hex') === artifact.sha256;
    return same ? [] : [`The artifact ${artifact.path} has changed since it was saved: its hash differs.`];
  });
}

function pictureFault(bytes: Buffer): string | undefined {
  try {
    if (bytes.toString('latin1', 12, 16) === 'IHDR' && bytes.readUInt32BE(16) * bytes.readUInt32BE(20) > MAX_PIXELS)
      return undefined;
    const { data } = PNG.sync.read(bytes);
    // Shifted by one pixel, a picture of one colour is the same picture.
    return data.subarray(4).equals(data.subarray(0, -4)) ? 'is blank' : undefined;
  } catch {
    return 'is not a valid PNG';
  }
}

function faultOf(artifact: Artifact, observed: Observed): string | undefined {
  const bytes = Buffer.from(observed.read(artifact) ?? []);
  if (artifact.kind !== 'receipt' && (isErrorStatus(artifact.httpStatus) || artifact.url?.startsWith('chrome-error:')))
    return `is from an error page (${artifact.httpStatus ? `HTTP ${artifact.httpStatus} at ` : ''}${artifact.url})`;
  if (artifact.kind === 'screenshot') return pictureFault(bytes);
  if (bytes.length === 0) return 'is empty';
  const isPage = /^\s*<(!doctype html|html)/i.test(bytes.toString('utf8', 0, 200));
  return artifact.kind === 'download' && isPage && /\.(pdf|csv|xlsx?|docx?|zip|png|jpe?g|json)$/i.test(artifact.path)
    ? 'is a web page, not the file that its name says'
    : undefined;
}

/** A faulty screenshot or download is a finding unless sound ones meet the need, as when a second try worked. */
export function evidenceGaps(observed: Observed): string[] {
  const { task, rows, artifacts } = observed;
  const asked = new Set<string>(task.evidence);
  return (['screenshot', 'download', 'csv', 'receipt'] as const).flatMap((kind) => {
    const perRow = kind === 'screenshot' && asked.has('screenshot-per-row');
    const required = perRow || asked.has(kind);
    const all = artifacts.filter((artifact) => artifact.kind === kind);
    if (!required && (all.length === 0 || kind === 'csv' || kind === 'receipt')) return [];

    const judged = all.map((artifact) => ({ artifact, fault: faultOf(artifact, observed) }));
    // The same picture of the same page, saved again, is not evidence for another row.
    const sound = new Set(
      judged.filter(({ fault }) => !fault).map(({ artifact }) => `${artifact.url} ${artifact.sha256}`),
    ).size;
    const needed = perRow ? Math.max(rows.length, 1) : 1;
    if (sound >= needed) return [];
    const faults = judged.flatMap(({ artifact, fault }) => (fault ? [`The ${kind} ${artifact.path} ${fault}.`] : []));
    if (perRow)
      return [
        `The task asks for a screenshot of each of ${rows.length} rows as evidence, and ${sound} sound ones were saved.`,
        ...faults,
      ];
    return faults.length > 0 ? faults : [`The task asks for a ${kind} as evidence, and none was saved.`];
  });
}
