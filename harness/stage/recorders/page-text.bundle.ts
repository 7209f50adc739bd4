// Runs in every frame that an agent with its own loop opens, and sends the frame's text to Node whenever it changes.
// The text is pushed because the agent may leave or close the page before Node could ask for it.
// It is read and written by the same code as in our own loop. Only the values of some attributes are added.
import { forgetLayouts } from '../../../agent/browser/in-page/layout.ts';
import { isFrame, parseMarkup } from '../../../agent/documents/marks.ts';
import { collapseSpace } from '../../../agent/browser/in-page/visible.ts';
import { Walk } from '../../../agent/browser/in-page/walk.ts';
import { forPageArtifact } from '../../../agent/documents/render.ts';
import { WebPage } from '../../../agent/documents/web-page.ts';

declare const BINDING: string;
declare const HIDDEN_TEXT: boolean;

const MAX_CHARACTERS = 8_000_000;
/** Reading may take BURST_MS in one go. After that, it may take only TIME_SHARE of the page's time. */
const BURST_MS = 300;
const TIME_SHARE = 0.2;
const TEXT_ATTRIBUTES = ['title', 'alt', 'datetime', 'aria-label'];
const WATCHED_CHANGES = {
  subtree: true,
  childList: true,
  characterData: true,
  attributeFilter: ['class', 'style', 'hidden', 'open', 'href'],
};

const observer = new MutationObserver(sendWithinBudget);
let budgetMs = BURST_MS;
let lastReadAt = performance.now();
let timer: number | undefined;
let lastSent = '';

function findShadowRoots(root: ParentNode, found: ShadowRoot[] = []): ShadowRoot[] {
  for (const { shadowRoot } of root.querySelectorAll('*')) {
    if (!shadowRoot) continue;
    found.push(shadowRoot);
    findShadowRoots(shadowRoot, found);
  }
  return found;
}

/** An agent that reads the DOM may truthfully state a value that only an attribute holds, such as a full date. */
function attributeValues(root: ParentNode): string[] {
  return [...root.querySelectorAll(`img, [${TEXT_ATTRIBUTES.join('], [')}]`)]
    .filter((element) => element.checkVisibility())
    .flatMap((element) => {
      const address = element instanceof HTMLImageElement && element.src.startsWith('http') ? element.src : '';
      return [address, ...TEXT_ATTRIBUTES.map((name) => collapseSpace(element.getAttribute(name) ?? '').trim())];
    });
}

function readText(roots: ParentNode[]): string {
  forgetLayouts();
  // Child frames are left out, because this script runs in each of them too.
  const segments = parseMarkup(new Walk(HIDDEN_TEXT, true).markup).map((token) => (isFrame(token) ? '' : token));
  const controlNames = new Set(segments.map((segment) => (typeof segment === 'string' ? '' : segment.name)));
  for (const value of new Set(roots.flatMap(attributeValues)))
    if (value && !controlNames.has(value)) segments.push(`\n${value}`);
  return forPageArtifact(document.title, new WebPage(segments));
}

function send(): void {
  clearTimeout(timer);
  timer = undefined;
  if (!/^(https?:|about:|blob:)/.test(location.href)) return;
  const started = performance.now();
  // An observer of the document is not told of changes inside shadow roots.
  const shadowRoots = findShadowRoots(document);
  for (const root of shadowRoots) observer.observe(root, WATCHED_CHANGES);
  const report = Reflect.get(window, BINDING) as
    ((url: string, text: string, problem?: string) => Promise<void>) | undefined;
  let text = '';
  try {
    text = readText([document, ...shadowRoots]);
  } catch (error) {
    report?.(location.href, '', String(error)).catch(() => undefined);
  }
  if (text.trim() && location.href + text !== lastSent)
    report?.(location.href, text.slice(0, MAX_CHARACTERS)).catch(() => undefined);
  lastSent = location.href + text;
  const earnedMs = (started - lastReadAt) * TIME_SHARE;
  lastReadAt = performance.now();
  budgetMs = Math.min(BURST_MS, budgetMs + earnedMs) - (lastReadAt - started);
}

function sendWithinBudget(): void {
  const waitMs = -budgetMs / TIME_SHARE - (performance.now() - lastReadAt);
  // A page that is still being parsed is sent at DOMContentLoaded. The timer covers a response that never ends.
  if (document.readyState === 'loading') timer ??= window.setTimeout(send, Math.max(waitMs, 250));
  else if (waitMs > 0) timer ??= window.setTimeout(send, waitMs);
  else send();
}

observer.observe(document, WATCHED_CHANGES);
for (const event of ['DOMContentLoaded', 'load', 'pagehide', `${BINDING}:read`]) window.addEventListener(event, send);
// These events change what can be seen without changing the DOM, as when a panel has slid into view.
for (const event of ['change', 'transitionend', 'animationend']) window.addEventListener(event, sendWithinBudget, true);
if (document.readyState !== 'loading') send();
