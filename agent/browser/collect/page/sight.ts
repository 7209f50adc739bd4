// The text that collect may read: what the model is shown, which takes in unseen text only if the task says so.
import { lookOf } from '../../page/look.ts';
import { isDrawn, isShown as isSeen, textOf } from '../../page/visible.ts';

let unseenToo = false;

export function readHiddenText(hiddenText: boolean): void {
  unseenToo = hiddenText;
}

export function shownText(node: Node): string {
  return textOf(node, (sight) => sight === 'shown' || (unseenToo && sight !== 'absent'));
}

export function isShown(element: Element): boolean {
  return unseenToo ? isDrawn(lookOf(element)) : isSeen(element);
}
