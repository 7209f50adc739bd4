// Turns a capture of the window into a picture for a model: a part of it, resized, with numbers and rulers drawn on it.
import type { CDPSession } from 'playwright';
import { ActionError } from '../deadline.ts';
import type { Box } from '../in-page/sight/places.ts';

export interface Drawing {
  base64: string;
  windowWidth: number;
  /** The part of the window to show. Like every box here, it is in CSS pixels. */
  area: Box;
  /** The point of the window where the rulers read zero. */
  zero: { x: number; y: number };
  zoom: number;
  tags: (Box & { number: number })[];
}

interface Drawn {
  base64: string;
  width: number;
  height: number;
}

/** This runs in the browser, from its source text, so it may use nothing from outside itself. */
async function draw({ base64, windowWidth, area, zero, zoom, tags }: Drawing): Promise<Drawn> {
  const [RULER_WIDTH, RULER_HEIGHT, TAG_HEIGHT, TICK_GAP] = [36, 20, 12, 40];
  const capture = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]));
  const density = capture.width / windowWidth;
  const [width, height] = [Math.round(area.width * zoom), Math.round(area.height * zoom)];
  // The rulers are on the right and at the bottom, so that they do not shift the picture's own coordinates.
  const canvas = new OffscreenCanvas(width + RULER_WIDTH, height + RULER_HEIGHT);
  const pen = canvas.getContext('2d')!;
  pen.fillStyle = '#e4e4e4';
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.drawImage(
    capture,
    area.x * density,
    area.y * density,
    area.width * density,
    area.height * density,
    0,
    0,
    width,
    height,
  );
  pen.font = 'bold 11px sans-serif';
  pen.textBaseline = 'middle';

  const placed: Box[] = [];
  const isFree = (box: Box): boolean =>
    box.x >= 0 &&
    box.y >= 0 &&
    !placed.some(
      (other) => Math.abs(other.y - box.y) < TAG_HEIGHT && box.x < other.x + other.width && other.x < box.x + box.width,
    );
  for (const tag of tags) {
    const [left, top] = [(tag.x - area.x) * zoom, (tag.y - area.y) * zoom];
    const size = { width: pen.measureText(String(tag.number)).width + 2, height: TAG_HEIGHT };
    // A tag would hide a control that is not much larger than itself. Enlarging the picture makes room for it.
    if (Math.max(tag.width, tag.height) * zoom < 2 * TAG_HEIGHT) continue;
    const corners = [
      { x: left - size.width / 2, y: top - TAG_HEIGHT / 2 },
      { x: left, y: top },
      { x: left + tag.width * zoom - size.width, y: top },
    ];
    const box = corners.map((corner) => ({ ...corner, ...size })).find(isFree);
    if (!box || box.x > width || box.y > height) continue;
    placed.push(box);
    pen.fillStyle = '#000000c0';
    pen.fillRect(box.x, box.y, box.width, box.height);
    pen.fillStyle = '#ffff66';
    pen.fillText(String(tag.number), box.x + 1, box.y + TAG_HEIGHT / 2 + 1);
  }

  const step = [10, 20, 50, 100, 200, 500].find((each) => each * zoom >= TICK_GAP) ?? 1000;
  const ticks = (start: number, length: number): number[] =>
    Array.from({ length: Math.floor(length / step) + 1 }, (_, at) => (Math.ceil(start / step) + at) * step).filter(
      (value) => value <= start + length,
    );
  pen.fillStyle = '#000000';
  for (const value of ticks(area.x - zero.x, area.width)) {
    const x = Math.round((value + zero.x - area.x) * zoom);
    pen.fillRect(x, height, 1, RULER_HEIGHT);
    pen.fillText(String(value), x + 3, height + 11);
  }
  for (const value of ticks(area.y - zero.y, area.height)) {
    const y = Math.round((value + zero.y - area.y) * zoom);
    pen.fillRect(width, y, RULER_WIDTH, 1);
    pen.fillText(String(value), width + 6, y + 8);
  }
  const bytes = new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
  const encoded = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  return { base64: encoded, width: canvas.width, height: canvas.height };
}

/** Draws in a world of its own, because the capture may show other origins, which the page's scripts must not see. */
export async function annotate(cdp: CDPSession, drawing: Drawing): Promise<Drawn> {
  const { frameTree } = await cdp.send('Page.getFrameTree');
  const world = await cdp.send('Page.createIsolatedWorld', { frameId: frameTree.frame.id, worldName: 'proofrun' });
  const { result, exceptionDetails } = await cdp.send('Runtime.callFunctionOn', {
    ...world,
    functionDeclaration: draw.toString(),
    arguments: [{ value: drawing }],
    awaitPromise: true,
    returnByValue: true,
  });
  if (exceptionDetails) throw new ActionError('target', `The picture could not be drawn: ${exceptionDetails.text}`);
  return result.value as Drawn;
}
