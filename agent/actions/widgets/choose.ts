// Chooses in a custom dropdown, and confirms the choice from what the dropdown shows or declares.
import { callIn } from '../../browser/bridge.ts';
import { ActionError } from '../../browser/deadline.ts';
import { unlessRefused, type Found, type PageContext } from '../../browser/locate.ts';
import { Dropdown, type Offered } from './dropdown.ts';
import { noteClosedList, refuseUnlessDrawn } from './open-list.ts';
import { listed, tidy, type Wanted } from './options.ts';

/** At most this many options are taken out of a multi-select. */
const MOST_REMOVALS = 100;

/** Whether a text such as "Sizes: S, M" has the label as one of its items. */
function hasItem(text: string, label: string): boolean {
  return [text, text.slice(text.indexOf(': ') + 1)].some((each) => `, ${tidy(each)}, `.includes(`, ${tidy(label)}, `));
}

/** The texts by which the closed dropdown may show an option. An option with a description is shown without it. */
function namesOf({ seen }: Dropdown, label: string): string[] {
  const { firstLine = label, aliases = [] } = seen.get(label) ?? {};
  const isShared = [...seen.values()].some((other) => other.label !== label && other.firstLine === firstLine);
  return [label, ...aliases, ...(isShared ? [] : [firstLine])].map(tidy);
}

function isShown(dropdown: Dropdown, label: string): boolean {
  // A text that is another option's whole label is that option, and not a list.
  const shows = dropdown.now.shows.filter((text) => text === label || !dropdown.seen.has(text));
  return namesOf(dropdown, label).some((name) => shows.some((text) => hasItem(text, name)));
}

/** aria-selected often follows the highlight. So it counts only in a multi-select, and away from the highlight. */
function isChosen(dropdown: Dropdown, { label, selected, highlighted }: Offered): boolean {
  return isShown(dropdown, label) || (dropdown.isMultiple && selected && !highlighted);
}

function isHeld(dropdown: Dropdown, label: string): boolean {
  const { typed, stored } = dropdown.now;
  return isShown(dropdown, label) || [typed, ...stored].some((text) => namesOf(dropdown, label).includes(tidy(text)));
}

/** Makes sure that the option is chosen, and returns its label. A click on a chosen option may take it out. */
async function add(dropdown: Dropdown, wanted: Wanted): Promise<string> {
  const tag = dropdown.now.shows.find((text) => tidy(text) === tidy(wanted.text));
  const wasHeld = isHeld(dropdown, wanted.text);
  const matches = await dropdown.matching(wanted);
  // Many multi-selects do not offer what is already chosen.
  if (tag && matches.length === 0) return tag;
  const option = dropdown.only(wanted, matches);
  // A text beside the field may be a hint that names the option, so the option itself must say that it is chosen.
  if (option.selected && isChosen(dropdown, option)) return option.label;
  await dropdown.click(option);
  const isMarked = dropdown.now.options.some(({ label, selected }) => selected && label === option.label);
  const wasTakenOut = (wasHeld || option.selected) && !isMarked && !isHeld(dropdown, option.label);
  if (wasTakenOut && !dropdown.isGone) await dropdown.click(dropdown.only(wanted, await dropdown.matching(wanted)));
  return option.label;
}

/** The texts in the closed dropdown that are not made up of these options. */
function surplus(dropdown: Dropdown, labels: string[]): string[] {
  const names = labels.flatMap((label) => namesOf(dropdown, label)).toSorted((a, b) => b.length - a.length);
  const remainder = (text: string): string =>
    names.reduce((rest, name) => rest.replace(`, ${name}, `, ', '), `, ${tidy(text)}, `);
  return dropdown.now.shows.filter((text) => remainder(text.replace(/,$/, '')) !== ', ');
}

/** Takes out every other option: by a click if the list offers it, or else with Backspace, which removes the last tag. */
async function removeOthers(dropdown: Dropdown, labels: string[]): Promise<void> {
  const clicked = new Set<string>();
  const isExtra = (option: Offered): boolean =>
    !labels.includes(option.label) && !clicked.has(option.label) && isChosen(dropdown, option);
  while (clicked.size < MOST_REMOVALS && surplus(dropdown, labels).length > 0) {
    await dropdown.open();
    if (await dropdown.search({ text: '' })) await dropdown.open();
    const [extra] = await dropdown.scan((options) => options.filter(isExtra));
    if (!extra) break;
    clicked.add(extra.label);
    await dropdown.click(extra);
  }
  // The first Backspace may only highlight the tag.
  for (let idle = 0, presses = 0; idle < 2 && presses < MOST_REMOVALS; presses++) {
    const before = dropdown.now.shows.join();
    if (surplus(dropdown, labels).length === 0 || !(await dropdown.focusEmpty())) break;
    await dropdown.press('Backspace');
    idle = dropdown.now.shows.join() === before ? idle + 1 : 0;
  }
}

/** Moves the highlight off a marked option, to see whether the mark is the choice or only the highlight. */
async function marksChoice(dropdown: Dropdown): Promise<boolean> {
  const marked = dropdown.now.options.find(({ selected, highlighted }) => selected && highlighted);
  if (!marked || !dropdown.isMultiple) return true;
  for (const key of ['ArrowDown', 'ArrowUp']) {
    await dropdown.press(key);
    const option = dropdown.now.options.find(({ label }) => label === marked.label);
    if (!option?.highlighted) return option?.selected === true;
  }
  return false;
}

/** Opens the list to read which options a multi-select declares as chosen. Returns undefined if it declares none. */
async function declaredChoice(dropdown: Dropdown): Promise<string[] | undefined> {
  await dropdown.open();
  const isDeclared = await marksChoice(dropdown);
  const chosen = new Set<string>();
  await dropdown.scan((options) => {
    for (const { label, selected } of options) if (selected) chosen.add(label);
    return [];
  });
  await dropdown.close();
  return isDeclared && (dropdown.isMultiple || chosen.size > 1) ? [...chosen] : undefined;
}

async function chooseAll(dropdown: Dropdown, wanted: Wanted[], exactly: boolean): Promise<string[]> {
  const labels: string[] = [];
  for (const each of wanted) labels.push(await add(dropdown, each));
  if (!exactly || dropdown.isGone) return labels;
  await removeOthers(dropdown, labels);
  // Backspace may have taken out wanted tags that came after an unwanted one.
  for (const [at, each] of wanted.entries()) if (!isHeld(dropdown, labels[at]!)) await add(dropdown, each);
  return labels;
}

const faceTexts = ({ now }: Dropdown): string[] => [...now.shows, now.typed].filter(Boolean);

/** A menu item is a command, unless the menu's button shows one of the items as its choice. */
function isCommand(dropdown: Dropdown, label: string, shownBefore: string[]): boolean {
  const showsChoice = [...shownBefore, ...faceTexts(dropdown)].some((text) =>
    [...dropdown.seen.keys()].some((each) => hasItem(text, each)),
  );
  return dropdown.seen.get(label)?.isMenuItem === true && !showsChoice;
}

/** True if only the open list shows the choice. Closing it may then discard the choice, as when it has an Apply button. */
function isPending(dropdown: Dropdown, label: string, shownBefore: string[]): boolean {
  const option = dropdown.now.options.find((each) => each.label === label);
  const isFaceUnchanged = faceTexts(dropdown).join() === shownBefore.join();
  return dropdown.staysOpen && isFaceUnchanged && !!option && isChosen(dropdown, option);
}

export interface Choice {
  /** Undefined if the dropdown has gone. */
  labels?: string[];
  /** The option was a command in a menu, which leaves nothing to read back. */
  isCommand?: boolean;
}

/** With `exactly`, no other option may stay chosen. */
export async function chooseCustom(
  context: PageContext,
  target: Found,
  wanted: Wanted[],
  exactly: boolean,
): Promise<Choice> {
  const ref = unlessRefused(context, target, await callIn(target.frame, 'beginChoice', target.ref));
  const dropdown = new Dropdown(context, { ...target, ref });
  await dropdown.read();
  if (!exactly) await refuseUnlessDrawn(context, target, dropdown, wanted[0]!);
  dropdown.isMultiple ||= wanted.length > 1;
  const shownBefore = faceTexts(dropdown);
  const labels = await chooseAll(dropdown, wanted, exactly).catch(async (error: unknown) => {
    if (!(error instanceof ActionError) || context.signal.aborted) throw error;
    await dropdown.close();
    // Searching may have emptied the dropdown, and part of a list may have been chosen.
    const shown = faceTexts(dropdown);
    if (shown.join() !== shownBefore.join()) error.message += ` It now shows ${listed(context, shown)}.`;
    throw error;
  });
  if (!exactly && isCommand(dropdown, labels[0]!, shownBefore)) return { labels, isCommand: true };
  if (context.session.isVersion1 && !exactly && isPending(dropdown, labels[0]!, shownBefore)) return { labels };
  // An open list would cover the controls that come next.
  await dropdown.close();
  if (dropdown.isGone) return {};
  if (dropdown.staysOpen) noteClosedList(context, target);

  // An empty dropdown shows its placeholder, which was not there while it had a choice.
  const isPlaceholder = (text: string): boolean =>
    labels.length === 0 && !dropdown.seen.has(text) && !shownBefore.includes(text);
  const extra = exactly ? surplus(dropdown, labels).filter((text) => !isPlaceholder(text)) : [];
  if (extra.length === 0 && labels.every((label) => isHeld(dropdown, label))) return { labels };
  const declared = await declaredChoice(dropdown);
  const hasAll = declared && labels.every((label) => declared.includes(label));
  if (hasAll && (!exactly || declared.length === new Set(labels).size)) return { labels };
  const found = listed(context, faceTexts(dropdown));
  throw new ActionError(
    'target',
    `The ${target.description} shows ${found} after the choice, so the choice is not confirmed. If that is as it should be, click the control and then the option.`,
  );
}
