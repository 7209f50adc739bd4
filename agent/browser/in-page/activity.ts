// Tracks the timers and requests that a page has under way, so that settling waits for those and for nothing else.
// Work that keeps repeating without any input is polling or animation, and is not waited for, unless it is
// a render in slices: see activity/slices.ts.
// Requests are tracked here because only the page can tell which input or timer began one, and when its body is read.
import { intercept } from './activity/intercept.ts';
import { retryReads } from './activity/retry.ts';
import { abandonChains, joinChain, overdueChain, postingChains, watchMessages, watchSlice } from './activity/slices.ts';
import type { Chain, SliceKind } from './activity/slices.ts';
import { watchCanvases } from './mask.ts';
import { noteListener } from './sight/listeners.ts';
import { watchShadowRoots } from './sight/shadow.ts';

/** A longer timer is not waited for, because it more often hides a toast or ends a session than it brings content. */
const MAX_TIMER_MS = 1500;
/** A timer this short may be one slice of a longer piece of work. */
const MAX_SLICE_TIMER_MS = 50;
/** Work that has already completed this many times during one wait is taken to be polling. */
const POLLING_THRESHOLD = 2;
/** The extra time that the page gets to draw a response that came late. */
const RENDER_GRACE_MS = 1000;
/** This stands in for an address when it is rendering that has not finished. */
const SCRIPTS = 'its own scripts';
const INPUT_EVENTS = /^(click|submit|change|input|key|mouse(down|up)|pointer(down|up))/;
const TYPING_EVENTS = /^(input|key)/;
const MOTION_PROPERTIES = /opacity|transform|translate|scale|height|width|visibility|left|top|right|bottom|margin/i;

interface Work {
  /** Repeats of the same timer or request have the same signature. */
  signature: string;
  /** The address, without its query, if the work is a request. */
  address?: string;
  /** Background work is never waited for. */
  background: boolean;
  /** True if input began the work, either directly or through a timer such as a debounce. */
  fromInput: boolean;
  /** True if the work began while the input event was being handled. */
  direct: boolean;
  /** True if typing began the work, directly or through timers. */
  fromTyping: boolean;
  slice?: { kind: SliceKind; chain: Chain };
}

const pending = new Set<Work>();
/** The requests that settling gave up on and that are still unanswered. */
const overdue = new Set<Work>();
const completions = new Map<string, number>();
const pollingSignatures = new Set<string>();
let runningTimer: Work | undefined;
/** True if input has begun any work since settling last ended. */
let sawInput = false;
let listensForLoad = false;
let loadAwaited = false;
let wake: (() => void) | undefined;
/** The browser's own timer functions, so that our waits are not tracked as the page's work. */
let nativeSetTimeout: (callback: () => void, ms: number) => number;
let nativeRequestFrame: (callback: () => void) => number;
let nativeRequestIdle: typeof requestIdleCallback;

const isInputRequest = (work: Work): boolean => work.fromInput && work.address !== undefined;

/** True if the page has a handler for its `load` event, which has not come yet. */
const expectsLoad = (): boolean => document.readyState !== 'complete' && (listensForLoad || !!window.onload);

/** Lists what outlasted settling and is still unfinished. `asked` is true if input began it. */
export function unanswered(): { address: string; asked: boolean }[] {
  const requests = [...overdue].map(({ address = '', fromInput }) => ({ address, asked: fromInput }));
  const chain = overdueChain();
  if (chain) requests.push({ address: SCRIPTS, ...chain });
  if (loadAwaited && expectsLoad()) requests.push({ address: 'its load event', asked: false });
  return requests;
}

function followsTyping(): boolean {
  if (runningTimer) return runningTimer.fromTyping && !runningTimer.background;
  return window.event?.isTrusted === true && TYPING_EVENTS.test(window.event.type);
}

function begin(signature: string, background: boolean, address?: string): Work {
  const direct = window.event?.isTrusted === true && INPUT_EVENTS.test(window.event.type);
  const fromInput = direct || (runningTimer?.direct === true && !runningTimer.background);
  sawInput ||= direct;
  if ((completions.get(signature) ?? 0) >= POLLING_THRESHOLD) pollingSignatures.add(signature);
  background ||= !fromInput && (pollingSignatures.has(signature) || runningTimer?.background === true);
  const work = { signature, address, background, fromInput, direct, fromTyping: followsTyping() };
  if (!background) pending.add(work);
  if (isInputRequest(work)) wake?.();
  return work;
}

function countCompletion({ signature }: Work): void {
  completions.set(signature, (completions.get(signature) ?? 0) + 1);
}

function end(work: Work, completed = true): void {
  overdue.delete(work);
  if (!pending.delete(work)) return;
  if (completed) countCompletion(work);
  if (pending.size === 0 || isInputRequest(work)) wake?.();
}

function beginCallback(name: string, callback: unknown, delay: number, kind: SliceKind): Work {
  const source = typeof callback === 'function' ? Function.prototype.toString.call(callback).slice(0, 200) : '';
  const signature = `${name} ${delay} ${source}`;
  // Some libraries debounce with an interval that they cancel at its first tick, so after typing that tick is awaited.
  if (name === 'setInterval') return begin(signature, delay > MAX_TIMER_MS || !followsTyping());
  if (delay > MAX_SLICE_TIMER_MS) return begin(signature, delay > MAX_TIMER_MS);
  const { chain, isNew } = joinChain(signature);
  if (isNew) {
    pollingSignatures.delete(signature);
    completions.delete(signature);
  }
  return Object.assign(begin(signature, false), { slice: { kind, chain } });
}

/** Ends a callback's work as it starts to run. A slice counts towards polling only if it gets nowhere. */
function startCallback(work: Work): void {
  const { slice, signature } = work;
  if (slice && pending.has(work))
    void watchSlice(slice.chain, slice.kind, sawInput).then((goesOn) =>
      goesOn ? completions.delete(signature) : countCompletion(work),
    );
  end(work, !slice);
}

function tracked(work: Work, callback: unknown, onStart?: () => void): (...given: unknown[]) => unknown {
  return function (this: unknown, ...given: unknown[]): unknown {
    onStart?.();
    runningTimer = work;
    startCallback(work);
    try {
      return Reflect.apply(callback as () => unknown, this, given);
    } finally {
      runningTimer = undefined;
      // The later ticks of an interval are polling.
      work.background = true;
    }
  };
}

function watchScheduler(): void {
  intercept(Scheduler.prototype, 'postTask', (call, args) => {
    const [callback, options] = args as [unknown, { delay?: number } | undefined];
    if (typeof callback !== 'function') return call();
    const work = beginCallback('postTask', callback, options?.delay ?? 0, 'task');
    args[0] = tracked(work, callback);
    return (call() as Promise<unknown>).finally(() => end(work, false));
  });
  intercept(Scheduler.prototype, 'yield', (call) => {
    const work = beginCallback('yield', undefined, 0, 'task');
    const resumed = call() as Promise<unknown>;
    resumed.then(
      () => startCallback(work),
      () => end(work, false),
    );
    return resumed;
  });
}

function watchTimers(start: string, cancel: string, kind: SliceKind): void {
  const timers = new Map<unknown, Work>();
  intercept(window, start, (call, args) => {
    const [callback, delay] = args;
    if (typeof callback !== 'function') return call();
    const work = beginCallback(start, callback, kind === 'timer' ? Number(delay) || 0 : 0, kind);
    args[0] = tracked(work, callback, () => timers.delete(id));
    const id = call();
    if (!work.background) timers.set(id, work);
    return id;
  });
  intercept(window, cancel, (call, [id]) => {
    const work = timers.get(id);
    if (work) end(work, false);
    timers.delete(id);
    return call();
  });
}

/**
 * The signature leaves out timestamps, counters and ids, which differ between polls. It includes the start of the body,
 * because some sites send every request to one address.
 */
function beginRequest(resource: unknown, body: unknown): Work {
  const url = String((resource as Request | undefined)?.url ?? resource).replace(/\d{9,}/g, '');
  const words = typeof body === 'string' ? body.slice(0, 300).replace(/[\w-]*\d[\w-]*/g, '') : '';
  return begin(`request ${url} ${words}`, false, url.split(/[ ?]/)[0]);
}

function watchRequests(): void {
  const requestByResponse = new WeakMap<object, Work>();
  intercept(window, 'fetch', (call, [address, options]) => {
    const work = beginRequest(address, (options as RequestInit | undefined)?.body);
    const remember = (response: Response): Response => (requestByResponse.set(response, work), response);
    return (call() as Promise<Response>).then(remember).finally(() => end(work));
  });
  for (const read of ['json', 'text', 'arrayBuffer', 'blob'])
    intercept(Response.prototype, read, (call, _, response) => {
      const request = requestByResponse.get(response as object);
      const work = begin(`${request?.signature} body`, request?.background ?? true, request?.address);
      return (call() as Promise<unknown>).finally(() => end(work));
    });
  const addresses = new WeakMap<object, unknown>();
  intercept(XMLHttpRequest.prototype, 'open', (call, args, self) => (addresses.set(self as object, args[1]), call()));
  intercept(XMLHttpRequest.prototype, 'send', (call, [body], self) => {
    const work = beginRequest(addresses.get(self as object), body);
    (self as XMLHttpRequest).addEventListener('loadend', () => end(work), { once: true });
    return call();
  });
}

/** Starts tracking. Timers, requests and handlers that the page set up earlier are not seen. */
export function watchActivity(): void {
  if (nativeSetTimeout as unknown) return;
  nativeSetTimeout = window.setTimeout.bind(window);
  nativeRequestFrame = window.requestAnimationFrame.bind(window);
  nativeRequestIdle = window.requestIdleCallback.bind(window);
  watchTimers('setTimeout', 'clearTimeout', 'timer');
  watchTimers('setInterval', 'clearInterval', 'timer');
  watchTimers('requestAnimationFrame', 'cancelAnimationFrame', 'frame');
  watchTimers('requestIdleCallback', 'cancelIdleCallback', 'task');
  watchMessages();
  retryReads(nativeSetTimeout);
  watchRequests();
  intercept(EventTarget.prototype, 'addEventListener', (call, [type], self) => {
    if (self instanceof Element) noteListener(self, String(type));
    if ((type === 'load' || type === 'pageshow') && (self ?? window) === window) listensForLoad = true;
    if (type === 'readystatechange' && self === document) listensForLoad = true;
    return call();
  });
  watchScheduler();
  watchShadowRoots();
  watchCanvases();
}

/** Waits for the next paint, but for 100 ms at most, because a frame that is out of sight is never painted. */
const nextPaint = (): Promise<void> =>
  new Promise((resolve) => {
    nativeRequestFrame(resolve);
    nativeSetTimeout(resolve, 100);
  });

/** True for a short animation that moves or fades something, as when a menu opens. */
function isShortTransition({ effect, playState }: Animation): boolean {
  if (playState !== 'running' || Number(effect?.getComputedTiming().endTime) > MAX_TIMER_MS) return false;
  return MOTION_PROPERTIES.test(Object.keys((effect as KeyframeEffect).getKeyframes()[0] ?? {}).join());
}

/**
 * Waits until nothing is under way, for `ms` at most. A request that input began may take `extraMs` longer.
 * Returns the addresses of the requests that are still unanswered.
 */
export async function quiet(ms: number, scrolled: boolean, extraMs = 0): Promise<string[]> {
  watchActivity();
  let deadline = performance.now() + ms;
  const latest = deadline + extraMs;
  const until = (start: (done: () => void) => void, end = deadline): Promise<void> =>
    new Promise((resolve) => {
      start(resolve);
      nativeSetTimeout(resolve, end - performance.now());
    });

  if (document.readyState === 'loading') await until((done) => document.addEventListener('DOMContentLoaded', done));
  if (!loadAwaited && expectsLoad()) {
    // A picture that never arrives holds the event back for good, so it is waited for only once.
    await until((done) => window.addEventListener('load', done));
    loadAwaited = true;
  }
  // Scroll events and intersection observers are delivered with the next frame.
  if (scrolled) await nextPaint();
  let animationsAwaited = false;
  let posting: Chain[] = [];
  while (performance.now() < deadline) {
    posting = await postingChains();
    if (posting.length > 0) continue;
    if (pending.size > 0) {
      const awaited = [...pending].some(isInputRequest);
      await until((done) => (wake = done), awaited ? latest : deadline);
      if (awaited) deadline = Math.max(deadline, Math.min(performance.now() + RENDER_GRACE_MS, latest));
      await new Promise((idle) => nativeRequestIdle(idle, { timeout: 50 }));
      continue;
    }
    const transitions = animationsAwaited ? [] : document.getAnimations().filter(isShortTransition);
    if (transitions.length === 0) break;
    animationsAwaited = true;
    await until((done) => void Promise.allSettled(transitions.map(({ finished }) => finished)).then(done));
  }

  const stillOpen = [...pending].filter(({ address }) => address !== undefined);
  for (const work of stillOpen) overdue.add(work);
  for (const { signature } of pending) pollingSignatures.add(signature);
  const rendering = [...pending].flatMap(({ slice }) => slice?.chain ?? []);
  abandonChains([...posting, ...rendering], sawInput);
  sawInput = false;
  pending.clear();
  completions.clear();
  const addresses = stillOpen.map(({ address = '' }) => address);
  return posting.length + rendering.length > 0 ? [...addresses, SCRIPTS] : addresses;
}
