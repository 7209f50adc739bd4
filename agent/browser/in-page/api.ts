// The functions that Node can call in a frame. Each call takes one round trip.
import { quiet, unanswered, watchActivity } from './activity.ts';
import { fieldBehind, isStillUsable } from './controls.ts';
import { aim, aimAt, holds, type Refusal } from './input.ts';
import { MAX_WALL_MARKUP } from '../../documents/marks.ts';
import { areMasked, listTexts, maskTexts, unmask } from './mask.ts';
import { documentId, resolveRef, idOf, type Ref } from './registry.ts';
import { scroll, scrollPosition, type Direction } from './scroll.ts';
import { noteListener } from './sight/listeners.ts';
import { boxesInView, boxOf, contentOrigin, encloses, stackAt, windowBox } from './sight/places.ts';
import { noteShadowRoot } from './sight/shadow.ts';
import { copySheets, wantedSheets } from './style-copies.ts';
import { find, inspect } from './targets.ts';
import { Walk } from './walk.ts';
import { findSignInForm, showsCaptcha } from './walls.ts';
import { checkedState } from './widgets/checkable.ts';
import { beginDrag, dragOutcome, dropCorrection, dropPoint } from './widgets/drag.ts';
import { beginChoice, dropdownFace, readDropdown, scrollOptions } from './widgets/dropdown.ts';
import { blur, focus, focusedField } from './widgets/focus.ts';
import { afterLeaving, showsAsItem, tryToLeave, watchLeaving } from './widgets/leaving.ts';
import { chooseNative, readNative } from './widgets/native-select.ts';
import { wasIgnored, watchRadio } from './widgets/radio.ts';
import {
  endInsert,
  insert,
  nextBox,
  paste,
  prepareField,
  readAndFocus,
  readText,
  setValue,
  sliderValue,
} from './widgets/text.ts';

const MAX_STORED_VALUE = 200_000;

function httpStatus(): number | undefined {
  const [entry] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  return (location.protocol.startsWith('http') && entry?.responseStatus) || undefined;
}

function measurePage() {
  const { scrollWidth: width, scrollHeight: height } = document.documentElement;
  return { width, height, loading: document.readyState === 'loading', httpStatus: httpStatus() };
}

function read(hiddenText: boolean, addresses: boolean) {
  const { markup, withheld, controls } = new Walk(hiddenText, addresses);
  const mayBeWall = markup.length <= MAX_WALL_MARKUP || (httpStatus() ?? 200) >= 400;
  return {
    documentId,
    url: location.href,
    title: document.title,
    httpStatus: httpStatus(),
    loading: document.readyState === 'loading',
    mediaType: document.contentType,
    elements: document.getElementsByTagName('*').length,
    scroll: scrollPosition(),
    markup: markup.toWellFormed(),
    withheld,
    wantedSheets: wantedSheets(),
    unanswered: unanswered(),
    signIn: findSignInForm(controls),
    captcha: mayBeWall && showsCaptcha(controls),
  };
}
export type FrameSnapshot = ReturnType<typeof read>;

/** Reads local storage, where some sites keep the sign-in in place of a cookie. */
function readStorage(): { origin: string; localStorage: { name: string; value: string }[] } | undefined {
  try {
    const items = Object.entries<string>(localStorage).filter(([, value]) => value.length < MAX_STORED_VALUE);
    return { origin, localStorage: items.map(([name, value]) => ({ name, value })) };
  } catch {
    return undefined;
  }
}

const GONE: Refusal = { refused: 'target', why: 'is no longer on the page' };

/** Turns a function of an element into one that Node can call with a reference to that element. */
function on<A extends unknown[], R>(
  work: (element: HTMLElement, ...args: A) => R,
): (ref: Ref, ...args: A) => R | Refusal {
  return (ref, ...args) => {
    const element = resolveRef(ref);
    return element ? work(element, ...args) : GONE;
  };
}

/** Collect's own script, which the wrapper in bridge.ts declares. It takes and returns JSON. */
declare const proofrunCollect: (question: string) => Promise<string>;

export const api = {
  collect: (question: string): Promise<string> => proofrunCollect(question),
  watchActivity,
  read,
  copySheets,
  measurePage,
  listTexts,
  maskTexts,
  areMasked,
  unmask,
  noteListener,
  noteShadowRoot,
  windowBox,
  stackAt,
  encloses: on(encloses),
  boxesInView,
  boxOf: on(boxOf),
  contentOrigin: on(contentOrigin),
  selectedText: () => String(getSelection()),
  clearSelection: () => getSelection()?.removeAllRanges(),
  refTo: (element: Element): Ref => ({ document: documentId, id: idOf(element) }),
  quiet: async (ms: number, scrolled: boolean, extraMs?: number) => ({
    unanswered: await quiet(ms, scrolled, extraMs),
    storage: readStorage(),
  }),
  find,
  scroll,
  scrollNear: on((element, to: Direction) => scroll(to, element)),
  reveal: on((element) => element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' })),
  scrollTo: on((element) => element.scrollIntoView({ block: 'center', behavior: 'instant' })),
  inspect: on((element, hiddenText: boolean) => inspect(element, hiddenText) ?? GONE),
  isStillUsable: on(isStillUsable),
  aim: on(aim),
  aimAt: on(aimAt),
  holds: on(holds),
  focus: on(focus),
  blur,
  focusedField,
  fileInput: on((element) => [fieldBehind(element) ?? element].find((each) => each.matches('input[type=file]'))),
  prepareField: on(prepareField),
  insert: on(insert),
  endInsert: on(endInsert),
  paste: on(paste),
  setValue: on(setValue),
  nextBox: on(nextBox),
  readText: on(readText),
  readAndFocus: on(readAndFocus),
  tryToLeave: on(tryToLeave),
  watchLeaving: on(watchLeaving),
  afterLeaving: on(afterLeaving),
  showsAsItem,
  sliderValue: on(sliderValue),
  checkedState: on(checkedState),
  watchRadio: on(watchRadio),
  wasIgnored: on(wasIgnored),
  readNative: on(readNative),
  chooseNative: on(chooseNative),
  beginChoice: on(beginChoice),
  dropdownFace: on(dropdownFace),
  readDropdown: on(readDropdown),
  scrollOptions: on(scrollOptions),
  beginDrag: on(beginDrag),
  dropPoint: on(dropPoint),
  dropCorrection,
  dragOutcome,
};
export type Api = typeof api;
