// Tells a page that renders in slices from one that only animates. Both run a chain of short tasks.
// A render keeps computing or moves on to new elements. An animation changes the same elements again and again.
import { intercept } from './intercept.ts';

/** After a pause this long, the same callback or port begins a new chain. */
const CHAIN_GAP_MS = 400;
/** A slice that takes this long is computing something. */
const BUSY_MS = 2;
/** A chain that neither computes nor shows anything is waited for this long, as a timer would be. */
const SILENT_MS = 1500;
/** A busy machine can make any one message look slow, so it takes this many in a row. */
const MIN_BUSY_COUNT = 3;
/** Code that awaits a slice does its work in the microtasks that follow it. */
const MICROTASKS = 6;
const ALL_CHANGES = { subtree: true, childList: true, attributes: true, characterData: true };

/** A `frame` is an animation frame, a `timer` is a short timeout, and a `task` is an idle callback or a posted task. */
export type SliceKind = 'frame' | 'timer' | 'task';

export interface Chain {
  lastSliceAt: number;
  lastProgressAt: number;
  changed: WeakSet<Node>;
  /** How many times in a row a chain of messages was found computing. */
  busyCount: number;
  /** The chain was still at work when settling ran out of time. `asked` is true if it followed input. */
  overdue?: { asked: boolean };
}

/** The key is a callback's signature or a message port. */
const chains = new Map<unknown, Chain>();
/** The chains that have posted a message since `postingChains` last looked, and how many each posted. */
const posts = new Map<Chain, number>();
let ownPort: MessagePort | undefined;

const isRunning = ({ lastSliceAt }: Chain): boolean => performance.now() - lastSliceAt < CHAIN_GAP_MS;

/** Returns the chain that a slice belongs to, and whether the slice begins it. */
export function joinChain(key: unknown): { chain: Chain; isNew: boolean } {
  const now = performance.now();
  const known = chains.get(key);
  const chain =
    known && isRunning(known) ? known : { lastSliceAt: now, lastProgressAt: now, changed: new WeakSet(), busyCount: 0 };
  chain.lastSliceAt = now;
  chains.set(key, chain);
  return { chain, isNew: chain !== known };
}

function countElements(nodes: NodeList): number {
  return [...nodes].filter((node) => node.nodeType === 1).length;
}

/** True if the changes add or remove elements, or reach one that the chain has not changed before. */
function movesOn({ changed }: Chain, changes: MutationRecord[]): boolean {
  const isFresh = changes.some(({ target }) => !changed.has(target));
  let growth = 0;
  for (const { target, addedNodes, removedNodes } of changes) {
    changed.add(target);
    growth += countElements(addedNodes) - countElements(removedNodes);
  }
  return isFresh || growth !== 0;
}

/** Call this just before a slice runs. It resolves after the slice, with true if the chain is still worth waiting for. */
export async function watchSlice(chain: Chain, kind: SliceKind, followsInput: boolean): Promise<boolean> {
  let changes: MutationRecord[] = [];
  const observer = new MutationObserver((records) => (changes = changes.concat(records)));
  observer.observe(document, ALL_CHANGES);
  const start = performance.now();
  for (let turn = 0; turn < MICROTASKS; turn++) await Promise.resolve();
  const now = performance.now();
  changes = changes.concat(observer.takeRecords());
  observer.disconnect();

  const draws = changes.length > 0 || (kind !== 'task' && document.querySelector('canvas') !== null);
  const computes = now - start >= BUSY_MS && (kind === 'task' || !draws);
  if (movesOn(chain, changes) || computes) {
    chain.lastProgressAt = now;
    return true;
  }
  // Many pages run a silent loop of frames or timers for as long as they are open, so those count only after input.
  return !draws && (kind === 'task' || followsInput) && now - chain.lastProgressAt < SILENT_MS;
}

/** Schedulers yield to the browser by posting a message to themselves. */
export function watchMessages(): void {
  function count(port: unknown): void {
    const { chain } = joinChain(port);
    posts.set(chain, (posts.get(chain) ?? 0) + 1);
  }
  intercept(MessagePort.prototype, 'postMessage', (call, _, port) => {
    if (port !== ownPort) count(port);
    return call();
  });
  addEventListener('message', ({ source }) => source === window && count(window));
}

function nextTask(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  ownPort = port2;
  port2.postMessage(0);
  return new Promise((resolve) => (port1.onmessage = resolve)).finally(() => port1.close());
}

/** Lets a few tasks pass, and returns the chains of messages that are still at work. */
export async function postingChains(): Promise<Chain[]> {
  posts.clear();
  const start = performance.now();
  // Frameworks render in one task and run their effects in another, so one turn would not be enough.
  for (let turn = 0; turn < 3; turn++) await nextTask();
  const now = performance.now();
  // A scheduler uses one port for all its renders, so a pause in its messages ends what was known of the last.
  for (const [key, chain] of chains) if (typeof key !== 'string' && !posts.has(chain)) chain.overdue = undefined;
  for (const [chain, count] of posts) {
    chain.busyCount = (now - start) / count >= BUSY_MS ? chain.busyCount + 1 : 0;
    if (chain.busyCount >= MIN_BUSY_COUNT) chain.lastProgressAt = now;
  }
  const isAtWork = ({ busyCount, lastProgressAt }: Chain): boolean => busyCount > 0 || now - lastProgressAt < SILENT_MS;
  return [...posts.keys()].filter((chain) => !chain.overdue && isAtWork(chain));
}

/** Stops waiting for the chains that outlasted settling, and forgets those that have ended. */
export function abandonChains(unfinished: Chain[], asked: boolean): void {
  for (const chain of unfinished) chain.overdue = { asked };
  for (const [key, chain] of chains) if (!isRunning(chain)) chains.delete(key);
}

/** Describes a chain that outlasted settling and is still running, if there is one. */
export function overdueChain(): Chain['overdue'] {
  return [...chains.values()].find((chain) => chain.overdue && isRunning(chain))?.overdue;
}
