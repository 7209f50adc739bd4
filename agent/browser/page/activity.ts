// In the page: the timers and requests that it has under way, so that settling waits for those and for nothing else.
// Work that keeps coming round with no input in between is polling or animation, and is not waited for.

/** A longer timer is a toast or a session expiry more often than it is content. */
const LONGEST_TIMER_MS = 1500;
const ROUNDS_TO_POLL = 2;
/** For the page to draw an answer that came late. */
const AFTERMATH_MS = 1000;
const INPUT_EVENTS = /^(click|submit|change|input|key|mouse(down|up)|pointer(down|up))/;
const MOVING = /opacity|transform|translate|scale|height|width|visibility|left|top|right|bottom|margin/i;

interface Work {
  kind: string;
  background: boolean;
  /** Begun by input, or by a timer that input began, as a debounce is. */
  asked: boolean;
  /** Begun while the input event was being handled. */
  direct: boolean;
}

const pending = new Set<Work>();
/** Requests that settling gave up on, until they are answered. */
const overdue = new Set<Work>();
const rounds = new Map<string, number>();
const polls = new Set<string>();
const listened = new WeakSet<EventTarget>();
let running: Work | undefined;
let wake: (() => void) | undefined;
let later: (callback: () => void, ms: number) => number;
let nextFrame: (callback: () => void) => number;

export function hasClickListener(element: Element): boolean {
  return listened.has(element);
}

const isRequest = ({ kind }: Work): boolean => kind.startsWith('request ');
const isAwaited = (work: Work): boolean => work.asked && isRequest(work);
const addressOf = ({ kind }: Work): string => kind.split(' ')[1]?.split('?')[0] ?? '';

/** The requests that outlasted settling and are still unanswered. */
export function unanswered(): { address: string; asked: boolean }[] {
  return [...overdue].map((work) => ({ address: addressOf(work), asked: work.asked }));
}

function begin(kind: string, background = false): Work {
  const direct = window.event?.isTrusted === true && INPUT_EVENTS.test(window.event.type);
  const asked = direct || (running?.direct === true && !running.background);
  if ((rounds.get(kind) ?? 0) >= ROUNDS_TO_POLL) polls.add(kind);
  background ||= !asked && (polls.has(kind) || running?.background === true);
  const work = { kind, background, asked, direct };
  if (!background) pending.add(work);
  if (isAwaited(work)) wake?.();
  return work;
}

function end(work: Work, completed = true): void {
  overdue.delete(work);
  if (!pending.delete(work)) return;
  if (completed) rounds.set(work.kind, (rounds.get(work.kind) ?? 0) + 1);
  if (pending.size === 0 || isAwaited(work)) wake?.();
}

/** A proxy keeps the function's name and its native source, which some pages check. */
function intercept(
  owner: object,
  name: string,
  around: (call: () => unknown, args: unknown[], self: unknown) => unknown,
): void {
  const holder = owner as Record<string, (...args: unknown[]) => unknown>;
  holder[name] = new Proxy(holder[name]!, {
    apply: (original, self, args: unknown[]) => around(() => Reflect.apply(original, self, args), args, self),
  });
}

function watchTimers(start: string, cancel: string): void {
  const timers = new Map<unknown, Work>();
  intercept(window, start, (call, args) => {
    const [callback, delay = 0] = args;
    if (typeof callback !== 'function') return call();
    const kind = `${start} ${Number(delay)} ${Function.prototype.toString.call(callback).slice(0, 200)}`;
    const work = begin(kind, start === 'setInterval' || Number(delay) > LONGEST_TIMER_MS);
    args[0] = function (this: unknown, ...given: unknown[]): unknown {
      timers.delete(id);
      running = work;
      end(work);
      try {
        return Reflect.apply(callback, this, given);
      } finally {
        running = undefined;
      }
    };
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

/** Without clock readings, counters and ids. Where one address serves everything, the body tells requests apart. */
function requestKind(address: unknown, body: unknown): string {
  const words = typeof body === 'string' ? body.slice(0, 300).replace(/[\w-]*\d[\w-]*/g, '') : '';
  return `request ${String((address as Request | undefined)?.url ?? address).replace(/\d{9,}/g, '')} ${words}`;
}

function watchRequests(): void {
  const bodies = new WeakMap<object, Work>();
  intercept(window, 'fetch', (call, [address, options]) => {
    const work = begin(requestKind(address, (options as RequestInit | undefined)?.body));
    const noted = (response: Response): Response => (bodies.set(response, work), response);
    return (call() as Promise<Response>).then(noted).finally(() => end(work));
  });
  for (const read of ['json', 'text', 'arrayBuffer', 'blob'])
    intercept(Response.prototype, read, (call, _, response) => {
      const request = bodies.get(response as object);
      const work = begin(`${request?.kind} body`, request?.background ?? true);
      return (call() as Promise<unknown>).finally(() => end(work));
    });
  const addresses = new WeakMap<object, unknown>();
  intercept(XMLHttpRequest.prototype, 'open', (call, args, self) => (addresses.set(self as object, args[1]), call()));
  intercept(XMLHttpRequest.prototype, 'send', (call, [body], self) => {
    const work = begin(requestKind(addresses.get(self as object), body));
    (self as XMLHttpRequest).addEventListener('loadend', () => end(work), { once: true });
    return call();
  });
}

/** Best called before the page's own scripts run. */
export function watchActivity(): void {
  if (later as unknown) return;
  later = window.setTimeout.bind(window);
  nextFrame = window.requestAnimationFrame.bind(window);
  watchTimers('setTimeout', 'clearTimeout');
  watchTimers('setInterval', 'clearInterval');
  watchTimers('requestAnimationFrame', 'cancelAnimationFrame');
  watchRequests();
  intercept(EventTarget.prototype, 'addEventListener', (call, [type], self) => {
    if ((type === 'click' || type === 'mousedown') && self instanceof Element) listened.add(self);
    return call();
  });
}

function task(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(0);
  return new Promise((resolve) => (port1.onmessage = resolve)).finally(() => port1.close());
}

/** A frame that is out of sight is not drawn, so it cannot be relied on to call back. */
const drawn = (): Promise<void> =>
  new Promise((resolve) => {
    nextFrame(resolve);
    later(resolve, 100);
  });

function isArriving({ effect, playState }: Animation): boolean {
  if (playState !== 'running' || Number(effect?.getComputedTiming().endTime) > LONGEST_TIMER_MS) return false;
  return MOVING.test(Object.keys((effect as KeyframeEffect).getKeyframes()[0] ?? {}).join());
}

/**
 * Resolves when nothing is under way, or after `ms`, with the requests that were then still unanswered. A request that
 * input asked for may take `extraMs` more.
 */
export async function quiet(ms: number, scrolled: boolean, extraMs = 0): Promise<string[]> {
  watchActivity();
  let deadline = performance.now() + ms;
  const latest = deadline + extraMs;
  const until = (start: (done: () => void) => void, end = deadline): Promise<void> =>
    new Promise((resolve) => {
      start(resolve);
      later(resolve, end - performance.now());
    });

  if (document.readyState === 'loading') await until((done) => document.addEventListener('DOMContentLoaded', done));
  // Scroll events and intersection observers are delivered with the next frame.
  if (scrolled) await drawn();
  let animationsAwaited = false;
  while (performance.now() < deadline) {
    // Frameworks render, and then run effects, in tasks of their own.
    for (let beat = 0; beat < 3; beat++) await task();
    if (pending.size > 0) {
      const awaited = [...pending].some(isAwaited);
      await until((done) => (wake = done), awaited ? latest : deadline);
      if (awaited) deadline = Math.max(deadline, Math.min(performance.now() + AFTERMATH_MS, latest));
      await new Promise((idle) => requestIdleCallback(idle, { timeout: 50 }));
      continue;
    }
    const arriving = animationsAwaited ? [] : document.getAnimations().filter(isArriving);
    if (arriving.length === 0) break;
    animationsAwaited = true;
    await until((done) => void Promise.allSettled(arriving.map(({ finished }) => finished)).then(done));
  }

  const left = [...pending].filter(isRequest);
  for (const work of left) overdue.add(work);
  for (const { kind } of pending) polls.add(kind);
  pending.clear();
  rounds.clear();
  return left.map(addressOf);
}
