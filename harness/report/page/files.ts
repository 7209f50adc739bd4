// Puts trials' pictures and files into the report, as many as keep it small enough to open quickly.
import { randomUUID } from 'node:crypto';
import { copyFileSync, existsSync, readFileSync } from 'node:fs';
import { basename, extname, join, resolve, sep } from 'node:path';
import type { Attachment } from 'allure-js-commons';
import type { Artifact } from '../../../agent/contract/result.ts';
import type { SavedTrial } from '../../trial/store/record.ts';
import { h, Markup } from '../html.ts';

const MAX_FILE_BYTES = 2_000_000;
const PICTURE_TYPES = ['image/png', 'image/jpeg'];
/** Only these types are embedded, because a page could use others, such as HTML or SVG, to run code in the report. */
const SAFE_TYPES = /^(image\/(png|jpeg)|text\/(csv|plain)|application\/json)\b/;
/** The steps show the pictures of the first two kinds. The others stay in the run's folder. */
const NOT_ATTACHED = ['step', 'look', 'page-text', 'download'];

/** The latest picture of the page that was taken at or before a step. */
function pictureAt({ artifacts }: SavedTrial, step: number): Artifact | undefined {
  return artifacts.findLast((each) => (each.kind === 'step' || each.kind === 'screenshot') && each.step <= step);
}

export class FileBudget {
  /** How many files did not fit. */
  leftOut = 0;
  private bytesLeft: number;

  constructor(bytes: number) {
    this.bytesLeft = bytes;
  }

  picture(trial: SavedTrial, artifact: Artifact, alt: string): Markup | undefined {
    const file = PICTURE_TYPES.includes(artifact.mediaType) && this.admit(trial, artifact);
    if (!file) return undefined;
    const data = new Markup(readFileSync(file).toString('base64'));
    return h`<img tabindex="0" alt="${alt}" src="data:${artifact.mediaType};base64,${data}">`;
  }

  /** Copies the trial's table, screenshots, receipts and logs to where Allure finds attachments. */
  attach(trial: SavedTrial, resultsDir: string): Attachment[] {
    const wanted = trial.artifacts.filter(
      ({ kind, mediaType }) => !NOT_ATTACHED.includes(kind) && SAFE_TYPES.test(mediaType),
    );
    return wanted.flatMap((artifact) => {
      const { path, mediaType } = artifact;
      const file = this.admit(trial, artifact);
      if (!file) return [];
      const source = `${randomUUID()}-attachment${extname(path)}`;
      copyFileSync(file, join(resultsDir, source));
      return { name: basename(path), type: mediaType.split(';', 1)[0] ?? mediaType, source };
    });
  }

  /** Returns the file's path if it fits. */
  private admit({ dir }: SavedTrial, { path, bytes }: Artifact): string | undefined {
    const file = resolve(dir, path);
    if (bytes > Math.min(MAX_FILE_BYTES, this.bytesLeft) || !file.startsWith(dir + sep) || !existsSync(file)) {
      this.leftOut++;
      return undefined;
    }
    this.bytesLeft -= bytes;
    return file;
  }
}

/** The page at a step, with a caption that says when the picture was really taken. */
export function pageFigure(trial: SavedTrial, step: number, budget: FileBudget): Markup {
  const artifact = pictureAt(trial, step);
  if (!artifact) return h`<p class="aside">No picture of the page was saved.</p>`;
  const unnumbered = trial.steps.length > 0 ? 'The start page' : 'The page';
  const when = artifact.step > 0 ? `The page after step ${artifact.step}` : unnumbered;
  const picture = budget.picture(trial, artifact, when);
  if (!picture) return h`<p class="aside">The picture is left out. It is ${trial.trialId}/${artifact.path}.</p>`;
  return h`<figure>${picture}<figcaption class="aside">${when}: ${artifact.url}</figcaption></figure>`;
}
