// Asks the browser for what the in-page script could not watch being made: the listeners of a page that was open
// before the agent started, and closed shadow roots.
import type { CDPSession } from 'playwright';
import { callIn, KEY } from '../bridge.ts';
import type { Tab } from '../tab.ts';

/** Fetching a larger document would hold the trial up for seconds. */
const MOST_ELEMENTS = 20_000;
const GROUP = 'proofrun-catch-up';
const MOUSE_EVENT = /click|contextmenu|mouse|pointer|drag|drop/;

interface DomNode {
  backendNodeId: number;
  shadowRootType?: string;
  children?: DomNode[];
  shadowRoots?: DomNode[];
  contentDocument?: DomNode;
}

function closedRootsIn(node: DomNode): number[] {
  const { children = [], shadowRoots = [], contentDocument } = node;
  const inner = [...children, ...shadowRoots, ...(contentDocument ? [contentDocument] : [])].flatMap(closedRootsIn);
  return node.shadowRootType === 'closed' ? [node.backendNodeId, ...inner] : inner;
}

/** Runs a statement with the node as `this` and its own frame's script as `api`. */
async function withNode(cdp: CDPSession, backendNodeId: number, statement: string): Promise<void> {
  const { object } = await cdp.send('DOM.resolveNode', { backendNodeId, objectGroup: GROUP });
  const functionDeclaration = `function () { const api = this.ownerDocument?.defaultView?.${KEY}; if (api) ${statement} }`;
  await cdp.send('Runtime.callFunctionOn', { objectId: object.objectId, functionDeclaration });
}

async function listenersIn(cdp: CDPSession, root: DomNode): Promise<Map<number, string[]>> {
  const { object } = await cdp.send('DOM.resolveNode', { backendNodeId: root.backendNodeId, objectGroup: GROUP });
  const everywhere = { objectId: object.objectId!, depth: -1, pierce: true };
  const byNode = new Map<number, string[]>();
  for (const { backendNodeId = 0, type } of (await cdp.send('DOMDebugger.getEventListeners', everywhere)).listeners)
    byNode.set(backendNodeId, [...(byNode.get(backendNodeId) ?? []), type]);
  return byNode;
}

/** An empty document has three elements. */
const isWorthAsking = (elements: number): boolean => elements > 3 && elements <= MOST_ELEMENTS;

/** True if the tab's HTML declares a closed shadow root. The parser makes such a root without calling any function. */
export async function declaresClosedRoot({ response }: Tab, elements: number): Promise<boolean> {
  return !!response && isWorthAsking(elements) && /shadowrootmode\s*=\s*["']?closed/i.test(await response.text());
}

export async function catchUp(tab: Tab): Promise<void> {
  const { page } = tab;
  const cdp = await tab.cdp;
  if (!cdp || !isWorthAsking(await page.evaluate('document.getElementsByTagName("*").length'))) return;
  const loaded = page.frames().filter((frame) => frame.url() !== '');
  await Promise.allSettled(loaded.map((frame) => callIn(frame, 'watchActivity')));
  const { root } = await cdp.send('DOM.getDocument', { depth: -1, pierce: true });
  const listeners = [...(await listenersIn(cdp, root))].filter(([, types]) => MOUSE_EVENT.test(types.join()));
  // A node may have left the page meanwhile.
  await Promise.allSettled([
    ...closedRootsIn(root).map((node) => withNode(cdp, node, 'api.noteShadowRoot(this);')),
    ...listeners.map(([node, types]) =>
      withNode(cdp, node, `for (const type of ${JSON.stringify(types)}) api.noteListener(this, type);`),
    ),
  ]);
  await cdp.send('Runtime.releaseObjectGroup', { objectGroup: GROUP });
  await cdp.send('DOM.disable');
}
