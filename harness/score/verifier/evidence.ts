// Checks that a trial saved the evidence that its task asks for, and that the evidence is usable.
import { createHash } from 'node:crypto';
import { PNG } from 'pngjs';
import { eventsOf } from '../../../agent/contract/events.ts';
import type { Artifact } from '../../../agent/contract/result.ts';
import type { TrialLog } from '../../trial/store/record.ts';

/** A larger picture is accepted without being decoded, because decoding it would take gigabytes of memory. */
const MAX_PIXELS = 100_000_000;
const EVIDENCE_KINDS = ['screenshot', 'download', 'csv', 'receipt'] as const;

export const isErrorStatus = (httpStatus = 0): boolean => httpStatus >= 400;

/** Each passage is a list of texts that a condition showed together. The first is the one that no site would have. */
function addedPassages({ events }: TrialLog): string[][] {
  const passages = eventsOf(events, 'condition').flatMap(({ added }) => (added ? [added] : []));
  return [...new Map(passages.map((texts) => [texts[0], texts])).values()];
}

/** Returns a function that takes a condition's words out of a page's text. It leaves the site's own "Close" in. */
export function addedTextRemover(log: TrialLog): (pageText: string) => string {
  const passages = addedPassages(log);
  return (pageText) => {
    const added = passages.filter(([first = '']) => pageText.includes(first)).flat();
    return added.reduce((rest, text) => rest.replace(text, ''), pageText);
  };
}

/** Code reads whatever it is pointed at, so a cell that was read can hold a condition's text too. */
export function cellsFromCondition(log: TrialLog): string[] {
  const cells = addedPassages(log).length > 0 ? log.rows.flatMap((row) => Object.entries(row)) : [];
  const withoutAdded = addedTextRemover(log);
  const tainted = cells.filter(([, { how, raw }]) => how !== 'stated' && withoutAdded(raw) !== raw);
  return tainted.map(([name]) => `The column "${name}" holds text that the trial's condition added to the page.`);
}

export function changedArtifacts(log: TrialLog): string[] {
  return log.artifacts.flatMap((artifact) => {
    const bytes = log.read(artifact);
    if (!bytes) return [`The artifact ${artifact.path} is gone.`];
    const same = createHash('sha256').update(bytes).digest('hex') === artifact.sha256;
    return same ? [] : [`The artifact ${artifact.path} has changed since it was saved: its hash differs.`];
  });
}

function pictureFault(bytes: Buffer): string | undefined {
  try {
    const hasHeader = bytes.toString('latin1', 12, 16) === 'IHDR';
    if (hasHeader && bytes.readUInt32BE(16) * bytes.readUInt32BE(20) > MAX_PIXELS) return undefined;
    const { data } = PNG.sync.read(bytes);
    // If the data is unchanged when shifted by one pixel (four bytes), every pixel has the same colour.
    return data.subarray(4).equals(data.subarray(0, -4)) ? 'is blank' : undefined;
  } catch {
    return 'is not a valid PNG';
  }
}

function artifactFault(artifact: Artifact, log: TrialLog): string | undefined {
  const bytes = Buffer.from(log.read(artifact) ?? []);
  if (artifact.kind !== 'receipt' && (isErrorStatus(artifact.httpStatus) || artifact.url?.startsWith('chrome-error:')))
    return `is from an error page (${artifact.httpStatus ? `HTTP ${artifact.httpStatus} at ` : ''}${artifact.url})`;
  if (artifact.kind === 'screenshot') return pictureFault(bytes);
  if (bytes.length === 0) return 'is empty';
  const isPage = /^\s*<(!doctype html|html)/i.test(bytes.toString('utf8', 0, 200));
  const isNamedAsFile =
    artifact.kind === 'download' && /\.(pdf|csv|xlsx?|docx?|zip|png|jpe?g|json)$/i.test(artifact.path);
  return isPage && isNamedAsFile ? 'is a web page, not the file that its name says' : undefined;
}

/** A faulty file is reported only if there are too few sound ones, so a second try that worked makes up for it. */
function evidenceGaps(kind: (typeof EVIDENCE_KINDS)[number], log: TrialLog): string[] {
  const asked = log.task.evidence ?? [];
  const perRow = kind === 'screenshot' && asked.includes('screenshot-per-row');
  const saved = log.artifacts.filter((artifact) => artifact.kind === kind);
  // A screenshot or download that the agent chose to save is checked even if the task did not ask for one.
  const volunteered = saved.length > 0 && (kind === 'screenshot' || kind === 'download');
  if (!perRow && !asked.includes(kind) && !volunteered) return [];

  const faults: string[] = [];
  const sound = new Set<string>();
  for (const artifact of saved) {
    const fault = artifactFault(artifact, log);
    if (fault) faults.push(`The ${kind} ${artifact.path} ${fault}.`);
    // The same picture of the same page counts once, so that it cannot be evidence for two rows.
    else sound.add(`${artifact.url} ${artifact.sha256}`);
  }
  const rowCount = log.rows.length;
  if (sound.size >= (perRow ? Math.max(rowCount, 1) : 1)) return [];
  const tooFew = `The task asks for a screenshot of each of ${rowCount} rows as evidence, and ${sound.size} sound ones were saved.`;
  if (perRow) return [tooFew, ...faults];
  return faults.length > 0 ? faults : [`The task asks for a ${kind} as evidence, and none was saved.`];
}

export function missingEvidence(log: TrialLog): string[] {
  return EVIDENCE_KINDS.flatMap((kind) => evidenceGaps(kind, log));
}
