// Runs in every frame of a trial whose condition changes pages.
// Elements and styles are made through the DOM, which a Content-Security-Policy and Trusted Types both allow.
import { addOrder, showDialogs } from './additions.ts';
import type { PageChange, Report } from './change.ts';
import { reorderColumns } from './columns.ts';

declare const BINDING: string;
declare const CHANGE: PageChange;

const send = Reflect.get(window, BINDING) as (url: string, what: string) => Promise<void>;
const report: Report = (what) => void send(location.href, what).catch(() => undefined);

function changePage(): void {
  if (CHANGE.kind === 'restyle') {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(CHANGE.css);
    document.adoptedStyleSheets.push(sheet);
    report('fonts and spacing');
    return reorderColumns(CHANGE.shift, report);
  }
  if (window !== top) return;
  if (CHANGE.kind === 'popup') showDialogs(CHANGE, report);
  else addOrder(CHANGE, report);
}

if (location.protocol.startsWith('http') && document.contentType.includes('html')) {
  if (document.readyState === 'loading') document.addEventListener('DOMContentLoaded', changePage, { once: true });
  else changePage();
}
