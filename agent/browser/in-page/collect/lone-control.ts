// Judges a control under a list that has no page numbers. Its words may be in any language, so its markup must tell.
import { nameOf } from '../names.ts';
import { isShown } from '../visible.ts';
import { selfAndAncestors } from './content.ts';
import type { RowList } from './row-list.ts';

/** A pager lies at most this many pixels below the last row. */
const MAX_DISTANCE = 120;
/** A bar with more controls than a pager's first, previous, next and last is a toolbar. */
const MAX_CONTROLS = 4;
/** Developers name things in English, whatever the language of the page. */
const NAMED_NEXT = /\b(next|load more|(chevron|angle|caret|arrow) (right|forward))\b/;
const NAMED_PAGER = /\b(pager|paging|paginat\w+)\b/;
const NAMED_BACK = /\b(prev(ious)?|first|back)\b/;
const FORWARD_ARROW = /^[>›»→▶►▸❯⟩]|[>›»→▶►▸❯⟩]\uFE0F?$/u;

/** The words in the attributes that name an element for scripts and styles. */
function namesIn(elements: Element[]): string {
  const attributes = elements.flatMap((each) => [...each.attributes]);
  const names = attributes.filter(({ name }) => /^(id|class|name|rel|onclick|data-.*)$/.test(name));
  const text = names.map(({ name, value }) => `${name} ${value}`).join(' ');
  return text
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[^a-z]+/gi, ' ')
    .toLowerCase();
}

/** A link to a page of another name, and a button that sends a filled form, do not turn the page. */
function leadsElsewhere(control: Element): boolean {
  if (control instanceof HTMLAnchorElement && /^https?:$/.test(control.protocol)) {
    const isHere = control.pathname === location.pathname;
    return (
      control.origin !== location.origin ||
      control.hasAttribute('download') ||
      !(isHere || /\d/.test(control.pathname + control.search))
    );
  }
  const { form, type } = control as HTMLButtonElement;
  return (
    type === 'submit' && !!form?.querySelector('textarea, input:not([type=hidden], [type=submit], [type=checkbox])')
  );
}

/** Lists the controls in the first line under the rows, or under the box that scrolls them. */
function barUnder({ rows, container }: RowList, controls: Element[]): Element[] {
  const last = rows.at(-1)?.element;
  if (!last) return [];
  const bottom = Math.min(
    ...selfAndAncestors(last)
      .slice(0, -2)
      .map((each) => each.getBoundingClientRect().bottom),
  );
  const reach = Math.max(bottom, Math.min(container.getBoundingClientRect().bottom, bottom + MAX_DISTANCE));
  const column = (container.parentElement ?? container).getBoundingClientRect();
  const near = controls.filter((control) => {
    const box = control.getBoundingClientRect();
    const isUnder = box.top >= bottom - 2 && box.top < reach + MAX_DISTANCE;
    return isUnder && box.right > column.left && box.left < column.right && isShown(control);
  });
  const innermost = near.filter((each) => !near.some((other) => other !== each && each.contains(other)));
  const lineEnd = Math.min(...innermost.map((each) => each.getBoundingClientRect().bottom));
  return innermost.filter((each) => each.getBoundingClientRect().top < lineEnd);
}

/** Finds the control under the list that may lead to more rows. `isDeclared` is true if its markup says that it does. */
export function findLoneControl(
  rowList: RowList,
  controls: Element[],
  isEnabled: (control: Element) => boolean,
): { control: Element; isDeclared: boolean } | undefined {
  const bar = barUnder(rowList, controls);
  const ownNames = (control: Element): string => namesIn([control, ...control.querySelectorAll('*')]);
  // On a last page, the disabled control comes after those that lead back.
  const forward = bar.slice(bar.findLastIndex((each) => !isEnabled(each)) + 1);
  const open = forward.filter((each) => !leadsElsewhere(each) && !NAMED_BACK.test(ownNames(each)));
  function isDeclared(control: Element): boolean {
    if (NAMED_NEXT.test(ownNames(control)) || FORWARD_ARROW.test(nameOf(control))) return true;
    const isInPager = NAMED_PAGER.test(namesIn(selfAndAncestors(control).slice(0, 3)));
    // A control that is alone in a pager may lead back, but one that follows a disabled control leads on.
    return isInPager && open.includes(control) && forward.length < bar.length;
  }
  const declared = bar.find((each) => isEnabled(each) && !leadsElsewhere(each) && isDeclared(each));
  if (declared) return { control: declared, isDeclared: true };
  const control = open.at(-1);
  return control && bar.length <= MAX_CONTROLS ? { control, isDeclared: false } : undefined;
}
