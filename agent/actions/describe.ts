// Puts an action into words, with each element number replaced by the control that it stands for.
import { textsOnLine } from '../documents/web-page.ts';
import { describeTarget } from '../browser/locate.ts';
import { truncate } from '../contract/format.ts';
import type { Snapshot } from '../browser/snapshot.ts';
import { definitionFor, type Action } from './index.ts';

/** Finds a text on the control's line that occurs only once in the page, such as an invoice number. */
function uniqueTextBeside(number: number, name: string, page: Snapshot): string | undefined {
  const occursOnce = (text: string): boolean => page.markup.split(text, 3).length === 2;
  return textsOnLine(page.document, number).find((text) => text !== name && occursOnce(text));
}

function describeNumber(number: number, page: Snapshot | undefined): string {
  const control = page?.controls.get(number);
  if (!page || !control) return `control #${number}`;
  const { role, name } = control;
  const alike = [...page.controls].filter(([, each]) => each.role === role && each.name === name);
  if (alike.length === 1) return describeTarget({ role, name });
  const row = uniqueTextBeside(number, name, page);
  if (row) return describeTarget({ role, name, row: truncate(row, 60) });
  return describeTarget({ role, name, nth: alike.findIndex(([each]) => each === number) + 1 });
}

export function describeAction(action: Action, page: Snapshot | undefined): string {
  return definitionFor(action).describe(action, (target) =>
    typeof target === 'number' ? describeNumber(target, page) : describeTarget(target),
  );
}
