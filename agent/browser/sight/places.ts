// Converts places in a frame to places in the tab's window.
import type { Frame } from 'playwright';
import { callIn } from '../bridge.ts';
import { ActionError } from '../deadline.ts';
import { elementOfFrame } from '../frames.ts';
import type { Box } from '../in-page/sight/places.ts';
import type { FrameElement } from '../snapshot.ts';

interface Origin {
  x: number;
  y: number;
  scale: number;
}

const gone = (): ActionError => new ActionError('target', 'The element is no longer on the page.');

export async function frameOrigin(frame: Frame): Promise<Origin> {
  const parent = frame.parentFrame();
  if (!parent) return { x: 0, y: 0, scale: 1 };
  const [outer, own] = [await frameOrigin(parent), await callIn(parent, 'contentOrigin', await elementOfFrame(frame))];
  if ('refused' in own) throw gone();
  return { x: outer.x + own.x * outer.scale, y: outer.y + own.y * outer.scale, scale: outer.scale * own.scale };
}

export function fromOrigin({ x, y, scale }: Origin, box: Box): Box {
  return { x: x + box.x * scale, y: y + box.y * scale, width: box.width * scale, height: box.height * scale };
}

export async function boxInTab({ frame, ref }: FrameElement): Promise<Box> {
  const box = await callIn(frame, 'boxOf', ref);
  if ('refused' in box) throw gone();
  return fromOrigin(await frameOrigin(frame), box);
}
