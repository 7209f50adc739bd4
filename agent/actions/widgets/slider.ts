// Sets a slider, a rating or a spin button with the keys that ARIA gives them, reading its value as it goes.
import { callIn } from '../../browser/bridge.ts';
import { ActionError } from '../../browser/deadline.ts';
import { unlessRefused, type Found, type PageContext } from '../../browser/locate.ts';
import { settle } from '../../browser/settle.ts';
import type { ActResult } from '../../contract/observation.ts';

/** Each pair raises and lowers the value. The large steps come first. */
const KEY_PAIRS = [
  ['PageUp', 'PageDown'],
  ['ArrowRight', 'ArrowLeft'],
  ['ArrowUp', 'ArrowDown'],
] as const;
const MOST_PRESSES = 2000;

const isAt = (value: number, wanted: number): boolean => Math.abs(value - wanted) < 1e-9;

export async function setSlider(context: PageContext, slider: Found, text: string): Promise<() => Promise<ActResult>> {
  const { session, signal } = context;
  async function read(): Promise<Record<'now' | 'min' | 'max', number>> {
    const { now, min, max } = unlessRefused(context, slider, await callIn(slider.frame, 'sliderValue', slider.ref));
    return { now: Number(now), min: Number(min ?? -Infinity), max: Number(max ?? Infinity) };
  }
  const wanted = text.trim() ? Number(text) : NaN;
  const { min, max, now: first } = await read();
  if (!(wanted >= min && wanted <= max))
    throw new ActionError('invalid', `The ${slider.description} takes a number from ${min} to ${max}.`);

  let now = first;
  let presses = 0;
  async function press(key: string): Promise<number> {
    const before = now;
    presses++;
    await session.page.keyboard.press(key);
    ({ now } = await read());
    if (now === before) {
      await settle(session, signal);
      ({ now } = await read());
    }
    return now - before;
  }

  for (const pair of KEY_PAIRS) {
    let [raise, lower]: readonly [string, string] = pair;
    let isSwapped = false;
    while (!isAt(now, wanted) && presses < MOST_PRESSES) {
      const direction = Math.sign(wanted - now);
      const change = await press(direction > 0 ? raise : lower);
      if (Math.sign(wanted - now) !== direction) break;
      if (change * direction > 0) continue;
      // A reversed slider goes the other way, or does not move because it is at its end.
      if (isSwapped) break;
      [raise, lower, isSwapped] = [lower, raise, true];
    }
  }

  return async () => {
    ({ now } = await read());
    if (isAt(now, wanted)) return { message: `Set ${slider.description} to ${now}.` };
    const cause =
      presses < MOST_PRESSES
        ? 'Give a value that its arrow keys reach'
        : `It stopped after ${MOST_PRESSES} keys: repeat the step`;
    throw new ActionError('target', `The ${slider.description} is at ${now}, not ${wanted}. ${cause}.`);
  };
}
