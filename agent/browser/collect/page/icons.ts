// What an icon says through a label that only a screen reader gets.
import { fold, textOf } from '../../page/visible.ts';
import { isShown } from './sight.ts';

/** Nobody sees such a label, so only these words pass: any other could be part of an instruction. */
const STATES = new Set(
  `yes no true false on off up down ok online offline active inactive enabled disabled available unavailable included
  excluded supported unsupported pass passed passing fail failed failing failure success successful error warning
  critical healthy unhealthy degraded operational running stopped paused pending queued skipped cancelled canceled done
  complete completed incomplete open closed merged draft published paid unpaid overdue approved rejected verified
  unverified valid invalid locked unlocked public private read unread high medium low unknown`.split(/\s+/),
);
const UNREAD = '(icon)';

export function iconLabel(element: Element): string {
  if (!element.firstElementChild || !element.textContent.trim()) return '';
  if (element.matches('th:not([scope=row]), [role=columnheader]')) return '';
  const icon = [element, ...element.querySelectorAll('svg, img, i, :empty')].find(
    (each) => (each.localName === 'svg' || !each.textContent.trim()) && !each.closest('button') && isShown(each),
  );
  if (!icon) return '';
  const label = fold(
    icon.querySelector('title')?.textContent ?? textOf(element, (sight) => sight === 'clipped'),
  ).trim();
  return label && (STATES.has(label.toLowerCase().replace(/^not /, '')) ? label : UNREAD);
}
