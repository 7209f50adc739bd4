// Finds the page that a cell was read from. One step may read many pages, and its picture shows only the last.
import type { Artifact } from '../../agent/contract/result.ts';
import { parseEvidence } from '../../agent/documents/render.ts';
import type { SavedTrial } from '../trial/store/record.ts';
import { artifactReader } from '../trial/store/trial-files.ts';
import type { SourcePage } from './api.ts';

export function sourcePage({ dir, rows, artifacts }: SavedTrial, rowIndex: number, column: string): SourcePage {
  const row = rows[rowIndex] ?? {};
  const { url, step = 0 } = row[column] ?? {};
  if (url === undefined) return {};
  const ofPage = artifacts.filter((each) => each.url === url && each.step <= step);
  const values = Object.values(row).filter((cell) => cell.url === url);

  // Several pages of a list can share one address, so the page is the version that holds most of the row.
  function toVersion(artifact: Artifact) {
    const { text } = parseEvidence(new TextDecoder().decode(artifactReader(dir)(artifact)));
    return { step: artifact.step, text, fit: values.filter(({ raw }) => text.includes(raw)).length };
  }
  const versions = ofPage.filter(({ kind }) => kind === 'page-text').map(toVersion);
  const bestFit = Math.max(...versions.map(({ fit }) => fit));

  const showsRow = (picture: Artifact): boolean =>
    versions.findLast((version) => version.step <= picture.step)?.fit === bestFit;
  const picture = ofPage.findLast((each) => each.kind === 'step' && each.step >= step - 1 && showsRow(each));
  if (picture) return { picture: picture.path };
  return { text: versions.findLast(({ fit }) => fit === bestFit)?.text };
}
