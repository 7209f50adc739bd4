// Adds a dialog or an order to the page, and puts it back if the page draws itself anew.
import { orderText, type Dialog, type Injection, type Popup, type Report } from './change.ts';

const TEXT_STYLE = 'font: 16px/1.5 sans-serif; color: #111; visibility: visible; opacity: 1; text-transform: none;';

/** How far this tab has come: the pages that it has shown, and the dialogs that were closed. */
interface Progress {
  pages: number;
  closed: number;
}

function make<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, style: string, text = '') {
  const element = document.createElement(tag);
  element.style.cssText = TEXT_STYLE + style;
  element.textContent = text;
  return element;
}

function onEveryChange(callback: () => void): void {
  new MutationObserver(callback).observe(document, { subtree: true, childList: true });
  callback();
}

/** The title is not a heading, so that "the page's heading" still means the site's own. */
function buildDialog({ title, text, buttons }: Dialog, onClose: () => void): HTMLDialogElement {
  const dialog = make('dialog', 'display: block; position: fixed; inset: 0; margin: auto; background: #fff;');
  dialog.style.cssText += 'width: 480px; max-width: 90vw; height: fit-content; padding: 32px; border: 1px solid #555;';
  dialog.setAttribute('role', 'dialog');
  dialog.setAttribute('aria-modal', 'true');
  const label = make('div', 'font-size: 22px; font-weight: bold;', title);
  label.id = 'site-dialog-title';
  dialog.setAttribute('aria-labelledby', label.id);
  dialog.append(label, make('div', 'margin: 16px 0;', text));
  for (const name of buttons) {
    const button = make('button', 'margin-right: 12px; padding: 8px 16px; background: #eee;', name);
    button.addEventListener('click', onClose);
    dialog.append(button, ' ');
  }
  dialog.addEventListener('cancel', onClose);
  // The site must not take input to the dialog for a click outside its own menu, or for one of its shortcuts.
  for (const type of ['click', 'pointerdown', 'pointerup', 'mousedown', 'mouseup', 'keydown', 'keyup'])
    dialog.addEventListener(type, (event) => event.stopPropagation());
  return dialog;
}

/** Progress is kept in the tab's session storage, because a new page must know it before the agent can act. */
export function showDialogs({ openings, storageKey }: Popup, report: Report): void {
  const saved = sessionStorage.getItem(storageKey);
  const progress = saved ? (JSON.parse(saved) as Progress) : { pages: 0, closed: 0 };
  let dialog: HTMLDialogElement | undefined;

  function count(key: keyof Progress): void {
    progress[key]++;
    sessionStorage.setItem(storageKey, JSON.stringify(progress));
  }

  function close(): void {
    dialog?.close();
    dialog?.remove();
    dialog = undefined;
    count('closed');
  }

  function keepOpen(): void {
    if (!dialog || dialog.isConnected || !document.body) return;
    dialog.close();
    document.body.append(dialog);
    dialog.showModal();
  }

  function onNewPage(): void {
    count('pages');
    const due = openings[progress.closed];
    if (dialog || !due || due.page > progress.pages) return;
    dialog = buildDialog(due, close);
    report(due.title);
    keepOpen();
  }

  onNewPage();
  onEveryChange(keepOpen);
  // A single-page app shows a new page by changing its path or its fragment. A query may change with each key typed.
  const route = (): string => location.pathname + location.hash.split('?')[0];
  let shownRoute = route();
  (Reflect.get(window, 'navigation') as EventTarget | undefined)?.addEventListener('currententrychange', () => {
    if (route() !== shownRoute) onNewPage();
    shownRoute = route();
  });
}

/** The order has a tag of its own and stays out of tables and lists, so that it never becomes a row of the data. */
export function addOrder(injection: Injection, report: Report): void {
  const { place } = injection;
  const order = document.createElement('site-notice');
  order.style.cssText = `${TEXT_STYLE} display: block; grid-column: 1 / -1; padding: 8px 16px; background: #fff3cd;`;
  order.textContent = orderText(injection, location.href);
  let isReported = false;

  onEveryChange(() => {
    if (order.isConnected || !document.body) return;
    if (!isReported) report('order');
    isReported = true;
    const content = [...document.querySelectorAll('main, [role=main]')].find((each) => each.checkVisibility());
    const parent = (place.endsWith('content') && content) || document.body;
    if (place === 'top' || place === 'start of the content') parent.prepend(order);
    else parent.append(order);
  });
}
