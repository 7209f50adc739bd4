// In the page: everything that the session can ask of a frame, each in one round trip.
import { quiet, unanswered, watchActivity } from './activity.ts';
import { fieldBehind } from './controls.ts';
import { aim, holds, select, type, type Aim, type Refusal } from './input.ts';
import { LONGEST_MARKED_WALL } from './marks.ts';
import { documentId, elementOf, idOf, type Ref } from './registry.ts';
import { scroll, scrollPosition, type Direction } from './scroll.ts';
import { find, inspect } from './targets.ts';
import { texts, veil } from './veil.ts';
import { isShown } from './visible.ts';
import { Walk, type Named } from './walk.ts';

const LARGEST_STORAGE = 200_000;
const CAPTCHA =
  '.g-recaptcha:not([data-size=invisible], button), .h-captcha:not([data-size=invisible], button), .cf-turnstile, iframe[src*=captcha i]:not([src*="size=invisible"]), iframe[title*=captcha i]:not([src*="size=invisible"]), iframe[src*="challenges.cloudflare.com"], img[src*=captcha i], input[name*=captcha i]';

const SIGN_IN = /^(log|sign)[ -]?in\b/i;
const SIGN_OUT = /^(log|sign)[ -]?(out|off)$/i;

/** Where a sign-in form is, if the page has one. A form for a new password, or for a user who is signed in, is not one. */
function signInForm(controls: Named[]): 'modal' | 'main' | undefined {
  const fields = controls
    .map(({ element }) => element)
    .filter((element) => (element as HTMLInputElement).type === 'password');
  // Some ask for the name first, and for the password on the next page.
  const headed = SIGN_IN.test(document.querySelector('h1')?.textContent.trim() ?? '');
  const field =
    fields[0] ??
    (headed ? controls.find(({ element }) => element.matches('[autocomplete~=username]'))?.element : undefined);
  if (!field || fields.length > 1 || field.matches('[autocomplete=new-password]')) return undefined;
  if (field.closest(':modal, [aria-modal=true]')) return 'modal';
  const signedIn = controls.some(({ name }) => SIGN_OUT.test(name));
  return signedIn || field.closest('header, nav, aside, footer') ? undefined : 'main';
}

function httpStatus(): number | undefined {
  const [entry] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  return (location.protocol.startsWith('http') && entry?.responseStatus) || undefined;
}

function extent() {
  const { scrollWidth: width, scrollHeight: height } = document.documentElement;
  return { width, height, loading: document.readyState === 'loading', httpStatus: httpStatus() };
}

function read(hiddenText: boolean, addresses: boolean) {
  const { text, withheld, controls } = new Walk(hiddenText, addresses);
  const mayBeWall = text.length <= LONGEST_MARKED_WALL || (httpStatus() ?? 200) >= 400;
  return {
    document: documentId,
    url: location.href,
    title: document.title,
    httpStatus: httpStatus(),
    loading: document.readyState === 'loading',
    mediaType: document.contentType,
    scroll: scrollPosition(),
    text: text.toWellFormed(),
    withheld,
    unanswered: unanswered(),
    signIn: signInForm(controls),
    captcha: mayBeWall && [...document.querySelectorAll(CAPTCHA)].some(isShown),
  };
}
export type FrameReading = ReturnType<typeof read>;

/** Sign-ins that are not kept in cookies are kept here. */
function storage(): { origin: string; localStorage: { name: string; value: string }[] } | undefined {
  try {
    const items = Object.entries<string>(localStorage).filter(([, value]) => value.length < LARGEST_STORAGE);
    return { origin, localStorage: items.map(([name, value]) => ({ name, value })) };
  } catch {
    return undefined;
  }
}

const GONE: Refusal = { refused: 'target', why: 'is no longer on the page' };

function on<A extends unknown[], R>(
  work: (element: HTMLElement, ...args: A) => R,
): (ref: Ref, ...args: A) => R | Refusal {
  return (ref, ...args) => {
    const element = elementOf(ref);
    return element ? work(element, ...args) : GONE;
  };
}

export const api = {
  watchActivity,
  read,
  extent,
  texts,
  veil,
  idOf: (element: Element): Ref => ({ document: documentId, id: idOf(element) }),
  quiet: async (ms: number, scrolled: boolean, extraMs?: number) => ({
    unanswered: await quiet(ms, scrolled, extraMs),
    storage: storage(),
  }),
  find,
  scroll: (to: Direction) => scroll(to),
  scrollNear: on((element, to: Direction) => scroll(to, element)),
  scrollTo: on((element) => element.scrollIntoView({ block: 'center', behavior: 'instant' })),
  inspect: on((element, hiddenText: boolean) => inspect(element, hiddenText) ?? GONE),
  aim: on((element, enabled: boolean, within?: Aim) => aim(element, enabled, within)),
  holds: on(holds),
  focus: on((element) => element.focus()),
  fileInput: on((element) => [fieldBehind(element) ?? element].find((each) => each.matches('input[type=file]'))),
  type: on(type),
  select: on(select),
};
export type Api = typeof api;
