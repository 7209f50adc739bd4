// Keeps secrets out of pictures: finds the texts that show one, and has the page mask them during the capture.
import type { Frame } from 'playwright';
import { callIn } from '../bridge.ts';
import { ActionError } from '../deadline.ts';
import { askFrame } from '../frames.ts';
import type { Session } from '../session.ts';

const TRIES = 3;

/** Returns the lowest number up to `most` that passes a test which every higher number passes too. */
function lowest(most: number, passes: (number: number) => boolean): number {
  let [low, high] = [0, most];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Returns the indexes of the texts that show a secret, alone or when read together with their neighbours. */
function textsWithSecrets(texts: string[], redact: (text: string) => string): number[] {
  const found = new Set<number>();
  for (const pieces of [texts, texts.map((text) => text.trim())]) {
    const hasSecret = (start: number, end: number): boolean => {
      const joined = pieces.slice(start, end).join('');
      return redact(joined) !== joined;
    };
    for (let from = 0; hasSecret(from, pieces.length);) {
      const end = lowest(pieces.length, (each) => hasSecret(from, each));
      const start = end - lowest(end - from, (length) => hasSecret(end - length, end));
      for (let index = start; index < end; index++) found.add(index);
      from = start + 1;
    }
  }
  // Joining can also hide a secret that is only recognised as a whole word.
  for (const [index, text] of texts.entries()) if (redact(text) !== text) found.add(index);
  return [...found];
}

/** Does the work in every frame that shows a document. The answer is undefined for a frame that gives none. */
function inEveryFrame<T>(session: Session, work: (frame: Frame) => Promise<T>): Promise<(T | undefined)[]> {
  const { page, deadlines, limits } = session;
  const children = page.frames().filter((frame) => frame.parentFrame() && !/^(chrome-error:|$)/.test(frame.url()));
  const ask = (frame: Frame) => askFrame(frame, deadlines, limits.screenshotSeconds / 3, () => work(frame));
  return Promise.all([work(page.mainFrame()), ...children.map(ask)]);
}

async function findSecrets({ guards, task }: Session, frame: Frame, thorough: boolean): Promise<number[]> {
  const texts = await callIn(frame, 'listTexts', thorough && !!task.secrets);
  return task.secrets ? textsWithSecrets(texts.split('\0'), (text) => guards.redact(text)) : [];
}

async function whileMasked<T>(session: Session, thorough: boolean, capture: () => Promise<T>): Promise<T> {
  const masked: Frame[] = [];
  try {
    await inEveryFrame(session, async (frame) => {
      const indexes = await findSecrets(session, frame, thorough);
      if (await callIn(frame, 'maskTexts', indexes)) masked.push(frame);
    });
    return await capture();
  } finally {
    await Promise.allSettled(masked.map((frame) => callIn(frame, 'unmask')));
  }
}

export function withSecretsMasked<T>(session: Session, capture: () => Promise<T>): Promise<T> {
  return session.task.secrets ? whileMasked(session, false, capture) : capture();
}

/** A picture for a model leaves the machine. So it is kept only if every secret was still masked after the capture. */
export async function withMasksConfirmed<T>(session: Session, capture: () => Promise<T>): Promise<T> {
  const isMasked = async (frame: Frame) => callIn(frame, 'areMasked', await findSecrets(session, frame, true));
  for (let tries = 0; tries < TRIES; tries++) {
    const confirmed = await whileMasked(session, true, async () => {
      const picture = await capture();
      const answers = await inEveryFrame(session, isMasked);
      return answers.every((answer) => answer ?? !session.task.secrets) ? { picture } : undefined;
    });
    if (confirmed) return confirmed.picture;
  }
  throw new ActionError(
    'target',
    'No picture is shown, because a secret could not be hidden: the page keeps redrawing it, or a frame does not answer.',
  );
}
