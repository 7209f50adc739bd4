// Runs in the report. It shows the page of ours that the address names, and otherwise leaves the window to Allure.
const pages = [...document.querySelectorAll<HTMLTemplateElement>('#proofrun template')];
const main = document.querySelector<HTMLElement>('#proofrun main');
const evalLink = document.querySelector<HTMLAnchorElement>('#proofrun-eval');
let shown: string | undefined;

const dataLoaded = new Promise((resolve) => document.addEventListener('DOMContentLoaded', resolve));

/**
 * Allure starts only when one of its pages is asked for, because drawing a long list would hold up ours. Its script is
 * moved out of the template, so it runs once.
 */
async function startAllure(): Promise<void> {
  await dataLoaded;
  document.body.append(document.querySelector<HTMLTemplateElement>('#proofrun-allure')?.content ?? '');
}

/** Sets the theme that Allure will set once it has started. */
function applyTheme(): void {
  const chosen = /light|dark/.exec(localStorage.getItem('theme') ?? '')?.[0];
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  document.documentElement.dataset.theme = chosen ?? system;
}

function show(): void {
  const address = location.hash.slice(1);
  if (!main || !evalLink || address === shown) return;
  const page = pages.find(({ dataset }) => dataset.page === address);
  main.replaceChildren(page?.content.cloneNode(true) ?? '');
  main.hidden = !page;
  document.body.classList.toggle('in-front', Boolean(page));
  if (!page) void startAllure();
  if (page && shown !== undefined) main.focus();
  window.scrollTo(0, 0);
  shown = address;

  // A trial's description cannot hold a link, because Allure shows it in a sandbox.
  const resultId = /[0-9a-f]{32}/.exec(address)?.[0];
  const owner = pages.find(({ dataset }) => resultId && dataset.results?.includes(resultId));
  evalLink.hidden = !owner;
  evalLink.href = `#${owner?.dataset.page}`;
  evalLink.textContent = `Compare the trials of ${owner?.dataset.name}`;
}

/** Allure shows a description in a frame. One copy of our styles serves them all, which keeps a large report small. */
function styleDescription({ target }: Event): void {
  const frame = target instanceof HTMLIFrameElement ? target.contentDocument : undefined;
  const styles = document.querySelector('#proofrun style');
  if (styles && frame?.getElementById('proofrun')) frame.head.append(styles.cloneNode(true));
}

// This has to come before Allure's own listener, which measures the frame.
document.addEventListener('load', styleDescription, { capture: true });
window.addEventListener('hashchange', show);
// Allure announces its own moves with this event. Its home is its list of trials, which has no address of its own.
window.addEventListener('pushState', () => {
  if (location.hash === '') history.replaceState(null, '', `${location.search}#/`);
  show();
});
// Allure's shortcuts would take keys such as Enter and the arrows away from our pages.
window.addEventListener(
  'keydown',
  (event) => {
    if (!main?.hidden || document.activeElement?.closest('#proofrun')) event.stopImmediatePropagation();
  },
  { capture: true },
);
show();
applyTheme();
