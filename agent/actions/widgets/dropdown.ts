// Operates a custom dropdown as a person would: opens it, searches or scrolls its list, and closes it.
import { callIn } from '../../browser/bridge.ts';
import type { Dropdown as Reading } from '../../browser/in-page/widgets/dropdown.ts';
import { unlessRefused, type Found, type PageContext } from '../../browser/locate.ts';
import { settle } from '../../browser/settle.ts';
import { ActionError } from '../../browser/deadline.ts';
import { clickOn } from '../mouse.ts';
import { insertText, type Revealed } from './keyboard.ts';
import { onlyMatch, otherMatches, wholeMatches, type Wanted } from './options.ts';
import { readBack, unlessGone } from './read-back.ts';

export type Offered = Reading['options'][number];

const MOST_SCREENS = 300;
const GONE: Reading = { shows: [], typed: '', stored: [], options: [], multiple: false };

export class Dropdown {
  /** What the dropdown looked like after the last thing that was done to it. */
  now = GONE;
  isGone = false;
  /** Many multi-selects do not declare it, and show it only by having two options chosen at once. */
  isMultiple = false;
  /** True if the list was still open after the latest click on an option. */
  staysOpen = false;
  /** Every option that has been drawn, by its label. */
  readonly seen = new Map<string, Offered>();
  private hasSearched = false;
  private readonly context: PageContext;
  private control: Found;

  constructor(context: PageContext, control: Found) {
    this.context = context;
    this.control = control;
  }

  private get isOpen(): boolean {
    return this.now.expanded ?? this.now.options.length > 0;
  }

  async read(): Promise<void> {
    const reading = await readBack(this.context, this.control, (found) => {
      this.control = found;
      return callIn(found.frame, 'readDropdown', found.ref);
    });
    this.isGone = !reading;
    this.now = reading ?? GONE;
    this.isMultiple ||= this.now.multiple || this.now.options.filter(({ selected }) => selected).length > 1;
    for (const option of this.now.options) this.seen.set(option.label, option);
  }

  private async settled(): Promise<void> {
    await settle(this.context.session, this.context.signal, true);
    await this.read();
  }

  async press(key: string): Promise<void> {
    await this.context.session.page.keyboard.press(key);
    await this.settled();
  }

  async click({ id, label }: Offered): Promise<void> {
    const description = `option "${this.context.session.quote(label)}"`;
    await clickOn(this.context, { ...this.control, ref: { ...this.control.ref, id }, description });
    await this.settled();
    this.staysOpen = this.isOpen;
  }

  async open(): Promise<void> {
    if (this.isOpen) return;
    const { context, control } = this;
    // A click in the middle of the control could land on the button that removes a tag, so a key is tried first.
    if (this.now.expanded === false && this.now.shows.length > 0 && (await this.focus(control.ref))) {
      await this.press('Alt+ArrowDown');
      if (this.isOpen) return;
    }
    const ref = unlessRefused(context, control, await callIn(control.frame, 'dropdownFace', control.ref));
    await clickOn(context, { ...control, ref });
    await this.settled();
    if (this.isOpen || this.now.search) return;
    // The click may have reached only the control's label, which gives the focus and opens nothing.
    if (this.now.expanded === false) return (await this.focus(control.ref)) ? this.press('Alt+ArrowDown') : undefined;
    // A dropdown that declares nothing may have been open, and then the click has closed it.
    await callIn(control.frame, 'beginChoice', control.ref);
    await clickOn(context, { ...control, ref });
    await this.settled();
  }

  private async focus(ref: Found['ref']): Promise<boolean> {
    return (await callIn(this.control.frame, 'focus', ref)) === undefined;
  }

  /** Replaces the text of the search field, and leaves the focus there. Returns false if there is no such field. */
  async search(revealed: Revealed): Promise<boolean> {
    const { frame } = this.control;
    const field = this.now.search && (await unlessGone(callIn(frame, 'prepareField', this.now.search)));
    if (!field) return false;
    if (!revealed.text && !(await callIn(frame, 'readText', field.ref, 'text'))) return true;
    this.hasSearched = true;
    await insertText(this.context, { ...this.control, ref: field.ref }, revealed);
    await callIn(frame, 'endInsert', field.ref);
    await this.settled();
    return true;
  }

  /** Gives the focus to the dropdown's own field, with no text in it. Returns false if it has none. */
  async focusEmpty(): Promise<boolean> {
    return (await this.search({ text: '' })) || (this.now.expanded !== undefined && this.focus(this.control.ref));
  }

  /** Goes through the list, one screen at a time, until `pick` returns some options. */
  async scan(pick: (options: Offered[]) => Offered[]): Promise<Offered[]> {
    for (let screen = 0; screen < MOST_SCREENS; screen++) {
      const picked = pick(this.now.options);
      if (picked.length > 0) return picked;
      const { frame, ref } = this.control;
      const moved = await unlessGone(callIn(frame, 'scrollOptions', ref, screen === 0));
      if (moved) await this.settled();
      else if (screen > 0) return [];
    }
    throw new ActionError(
      'target',
      `The ${this.control.description} has more than ${MOST_SCREENS} screens of options. Scroll it, and click the option.`,
    );
  }

  /** Opens, searches and scrolls the list until it shows the options that fit. */
  async matching(wanted: Wanted): Promise<Offered[]> {
    const whole = (options: Offered[]): Offered[] => wholeMatches(options, wanted);
    await this.open();
    let matches = whole(this.now.options);
    const words = {
      ...wanted,
      text: wanted.secret ? wanted.text : (wanted.text.split('*').find(Boolean) ?? '').trim(),
    };
    const isSearched = matches.length === 0 && (await this.search(words));
    if (matches.length === 0) matches = await this.scan(whole);
    const others = () => otherMatches(this.context, [...this.seen.values()], wanted);
    // A search may look at something other than the label, and so miss an option that the whole list has.
    if (
      matches.length === 0 &&
      isSearched &&
      !others().some(({ label }) => this.now.options.some((each) => each.label === label))
    ) {
      await this.search({ text: '' });
      await this.open();
      matches = await this.scan(whole);
    }
    const loose = matches.length === 0 ? others() : [];
    if (loose.length === 0) return matches;
    const { label } = this.only(wanted, loose);
    return this.scan((options) => options.filter((each) => each.label === label));
  }

  only(wanted: Wanted, matches: Offered[]): Offered {
    return onlyMatch(this.context, this.control, wanted, matches, [...this.seen.values()]);
  }

  async close(): Promise<void> {
    if (this.isOpen && this.now.options.length > 0) await this.press('Escape');
    if (this.isGone || !(this.isOpen || this.hasSearched || this.now.typed)) return;
    // A dropdown that loses the focus also drops any text in its field that is not its value.
    await callIn(this.control.frame, 'blur');
    await this.settled();
  }
}
