// Runs in every document that a self-driving agent opens, and sends its text out as it changes.
// Pushing is the only sure way: by the time that we could ask, the agent may have left or closed the page.
declare const BINDING: string;

const MAX_CHARACTERS = 8_000_000;
/** Reading may take this long in one burst, and after that a fifth of the time. */
const BURST_MS = 300;
const SHARE = 0.2;

const changes = new MutationObserver(whenAffordable);
const watched = {
  subtree: true,
  childList: true,
  characterData: true,
  attributeFilter: ['class', 'hidden', 'open', 'href'],
};
let credit = BURST_MS;
let lastRead = performance.now();
let timer: number | undefined;
let sent = '';

/** What innerText leaves out: addresses, field values, labels and shadow roots. */
function extras(root: Document | ShadowRoot, lines: string[]): string[] {
  for (const element of root.querySelectorAll<HTMLElement>('*')) {
    const { shadowRoot } = element;
    if (shadowRoot) {
      changes.observe(shadowRoot, watched);
      for (const child of shadowRoot.childNodes)
        if (child instanceof Text) lines.push(child.data);
        else if (child instanceof HTMLElement && child.checkVisibility()) lines.push(child.innerText);
      extras(shadowRoot, lines);
    }
    const isField = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
    if (!(isField || element.matches('a[href],[title],[alt],[datetime],[aria-label]')) || !element.checkVisibility())
      continue;
    if (element instanceof HTMLAnchorElement) lines.push(`[${element.innerText.trim()}](${element.href})`);
    if (element instanceof HTMLImageElement && element.src.startsWith('http')) lines.push(element.src);
    if (isField && element.type !== 'password') lines.push(element.value);
    for (const name of ['title', 'alt', 'datetime', 'aria-label']) lines.push(element.getAttribute(name) ?? '');
  }
  return lines;
}

function send(): void {
  clearTimeout(timer);
  timer = undefined;
  if (!/^(https?:|about:|blob:)/.test(location.href)) return;
  const started = performance.now();
  const body = document.body?.innerText ?? document.documentElement?.textContent ?? '';
  const text = [document.title, body, ...extras(document, [])].filter((part) => part.trim()).join('\n');
  const report = Reflect.get(window, BINDING) as ((url: string, text: string) => Promise<void>) | undefined;
  if (text && location.href + text !== sent)
    report?.(location.href, text.slice(0, MAX_CHARACTERS)).catch(() => undefined);
  sent = location.href + text;
  credit = Math.min(BURST_MS, credit + (started - lastRead) * SHARE) - (performance.now() - started);
  lastRead = performance.now();
}

function whenAffordable(): void {
  const wait = -credit / SHARE - (performance.now() - lastRead);
  // While the parser is at work, DOMContentLoaded is about to come; the timer is for a body that never ends.
  if (document.readyState === 'loading') timer ??= window.setTimeout(send, Math.max(wait, 250));
  else if (wait > 0) timer ??= window.setTimeout(send, wait);
  else send();
}

changes.observe(document, watched);
for (const event of ['DOMContentLoaded', 'load', 'pagehide', `${BINDING}:read`]) window.addEventListener(event, send);
window.addEventListener('change', whenAffordable, true);
if (document.readyState !== 'loading') send();
