// Rewrites the texts, targets and addresses of one trial to fit the next, where ports, seeds, tokens and counts differ.
import type { DurableTarget } from '../../agent/contract/target.ts';
import type { Task } from '../../agent/contract/task.ts';
import { fitsPattern } from '../../agent/documents/patterns.ts';
import { parseControls } from '../../agent/documents/render.ts';
import { escapeRegExp } from '../../agent/values/text.ts';
import { VARIABLE } from '../spec/fill.ts';

/** A value this short, such as the seed 2, also turns up by chance. */
const SHORT = 3;
const TOKEN_NAME = /token|csrf|xsrf|nonce|sess(ion)?_?id|^(session|sid|sig|signature|auth|api_?key|expires|ts|_)$/i;
const TOKEN = /^(?=.*\d)(?=.*[a-z])[\w%=+.]{20,}$|^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;
/** The parts of a name that change by themselves, as in "10:42", "5 minutes ago", "Inbox (3)" and "12 comments". */
const CHANGING = [
  /\b\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.]*Z?|\b\d\d?:\d\d(:\d\d)?( ?[ap]m\b)?/gi,
  /\b(\d+|an?) ?(s|m|h|d|(sec|second|min|minute|hour|day|week|month|year)s?) ago\b/gi,
  /(?<=\p{L} ?\()\d[\d,.]*[k+]?(?=\))/gu,
  /(?<![\w-])\d[\d,.]*k?(?= (new |unread |open )?(comment|item|point|message|result|repl|review|notification|vote|star|like|unread|new\b))/gi,
];

const asWord = (text: string): RegExp =>
  new RegExp(`(?<![\\p{L}\\p{N}{])${escapeRegExp(text)}(?![\\p{L}\\p{N}}])`, 'gu');

export class Portable {
  private readonly task: Task;
  private readonly start?: URL;
  /** The longest values come first, because one value may contain another. */
  private readonly vars: [string, string][];

  constructor(task: Task, vars: Record<string, string>) {
    this.task = task;
    this.start = task.url === undefined ? undefined : new URL(task.url);
    this.vars = Object.entries(vars)
      .filter(([, value]) => value)
      .sort(([, a], [, b]) => b.length - a.length);
  }

  /** Puts `{{name}}` back for each variable's value. A short value counts only if it is the whole text and in the goal. */
  text(text: string): string {
    const marked = this.vars.reduce((result, [name, value]) => {
      if (value.length > SHORT) return result.replace(asWord(value), () => `{{${name}}}`);
      return result === value && asWord(value).test(this.task.goal) ? `{{${name}}}` : result;
    }, text);
    // Any other {{name}} was meant as text, and must stay text when the playbook is replayed.
    const ours = [...this.vars.map(([name]) => name), ...Object.keys(this.task.secrets ?? {})];
    return marked.replace(VARIABLE, (whole, name: string) => (ours.includes(name) ? whole : `{{${whole}}}`));
  }

  /** Also replaces counts and times with `*`, unless the goal names them. */
  private pattern(text: string): string {
    const star = (found: string): string => (asWord(found).test(this.task.goal) ? found : '*');
    return CHANGING.reduce((result, changing) => result.replace(changing, star), this.text(text));
  }

  /** `page` is the observation that the target was chosen from. A name gets a `*` only if it stays unique there. */
  target(target: DurableTarget, page: string): DurableTarget {
    const { role, name, row } = target;
    const pattern = this.pattern(name ?? '');
    const matchesAnother = parseControls(page)
      .filter((control) => control.role === role && control.name !== name)
      .some((control) => fitsPattern(pattern.toLowerCase(), control.name.toLowerCase()));
    return {
      ...target,
      ...(name !== undefined && { name: matchesAnother ? this.text(name) : pattern }),
      ...(row !== undefined && { row: this.text(row) }),
    };
  }

  private isToken(value: string, key = ''): boolean {
    const given = this.task.goal.includes(value) || this.text(value) !== value;
    return !given && !value.includes('{{') && (TOKEN_NAME.test(key) || TOKEN.test(value));
  }

  /** Whether the address may not work in another trial, because it holds a token or a port that the task does not give. */
  isTemporary(url: URL): boolean {
    const isGiven =
      url.origin === this.start?.origin || this.text(url.href) !== url.href || this.task.goal.includes(url.host);
    if (url.port !== '' && !isGiven) return true;
    if ([...url.searchParams].some(([key, value]) => this.isToken(value, key))) return true;
    return url.pathname.split('/').some((part) => this.isToken(part));
  }

  /**
   * Returns `{{name}}` for a part of an address that is a variable's value. A short value counts only if its query key
   * is the variable's name, or if the start address has it in the same place.
   */
  private addressPart(value: string, isAsAtStart: boolean, key?: string): string {
    const names = this.vars
      .filter(([, each]) => each === value || encodeURIComponent(each) === value)
      .map(([name]) => name);
    if (key !== undefined && names.includes(key)) return `{{${key}}}`;
    return names.length > 0 && (isAsAtStart || value.length > SHORT) ? `{{${names[0]}}}` : value;
  }

  private path({ pathname }: URL): string {
    const startParts = this.start?.pathname.split('/') ?? [];
    const parts = pathname.split('/');
    const isAsAtStart = (index: number): boolean =>
      parts.slice(0, index + 1).every((part, i) => part === startParts[i]);
    return parts.map((part, index) => this.addressPart(part, isAsAtStart(index))).join('/');
  }

  private query({ search }: URL): string {
    const startPairs = this.start?.search.slice(1).split('&') ?? [];
    const givenPairs = search.slice(1).split('&');
    const pairs = givenPairs.flatMap((pair) => {
      const [, key = '', value] = /^([^=]*)(?:=(.*))?$/.exec(pair) ?? [];
      if (!value) return pair || [];
      const isAsAtStart = startPairs.includes(pair);
      const kept = this.addressPart(value, isAsAtStart, key);
      return !isAsAtStart && this.isToken(kept, key) ? [] : `${key}=${kept}`;
    });
    return pairs.length > 0 ? `?${pairs.join('&')}` : '';
  }

  /** Makes an address relative to the start's origin, puts the variables back, and leaves tokens out of its query. */
  address(url: URL): string {
    const origin = url.origin === this.start?.origin && !url.pathname.startsWith('//') ? '' : url.origin;
    const whole = origin + this.path(url) + this.query(url) + url.hash;
    return this.text(whole.replace(/%7B%7B(\w+)%7D%7D/g, '{{$1}}'));
  }
}
