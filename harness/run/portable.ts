// Rewrites what one trial saw so that it fits the next: other ports, seeds, tokens, counts and clocks.
import type { DurableTarget } from '../../agent/contract/target.ts';
import type { Task } from '../../agent/contract/task.ts';
import { escaped } from '../../agent/values/reading.ts';

/** A value this short, such as the seed 2, also turns up by chance. */
const SHORT = 3;
const TOKEN_NAME = /token|csrf|xsrf|nonce|sess(ion)?_?id|^(session|sid|sig|signature|auth|api_?key|expires|ts|_)$/i;
const TOKEN = /^(?=.*\d)(?=.*[a-z])[\w%=+.]{20,}$|^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;
const CHANGING = [
  /\b\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.]*Z?|\b\d\d?:\d\d(:\d\d)?( ?[ap]m\b)?/gi,
  /\b(\d+|an?) ?(s|m|h|d|(sec|second|min|minute|hour|day|week|month|year)s?) ago\b/gi,
  /(?<=\p{L} ?\()\d[\d,.]*[k+]?(?=\))/gu,
  /(?<![\w-])\d[\d,.]*k?(?= (new |unread |open )?(comment|item|point|message|result|repl|review|notification|vote|star|like|unread|new\b))/gi,
];
const CONTROLS = /\[#\d+ (\S+) "(.*?)"[ \]]/g;

const asWord = (text: string): RegExp => new RegExp(`(?<![\\p{L}\\p{N}{])${escaped(text)}(?![\\p{L}\\p{N}}])`, 'gu');

export class Portable {
  private readonly task: Task;
  private readonly start?: URL;
  /** Longest first, since one value may hold another. */
  private readonly vars: [string, string][];

  constructor(task: Task, vars: Record<string, string>) {
    this.task = task;
    this.start = task.url === undefined ? undefined : new URL(task.url);
    this.vars = Object.entries(vars)
      .filter(([, value]) => value)
      .sort(([, a], [, b]) => b.length - a.length);
  }

  /** Puts `{{name}}` back for each variable's value. A short one must be the whole text, and named by the goal. */
  text(text: string): string {
    return this.vars.reduce((result, [name, value]) => {
      if (value.length > SHORT) return result.replace(asWord(value), () => `{{${name}}}`);
      return result === value && asWord(value).test(this.task.goal) ? `{{${name}}}` : result;
    }, text);
  }

  /** With `*` for counts and times, unless the goal names them. */
  pattern(text: string): string {
    const star = (found: string): string => (asWord(found).test(this.task.goal) ? found : '*');
    return CHANGING.reduce((result, changing) => result.replace(changing, star), this.text(text));
  }

  /** `page` is the observation that the target was chosen from. A name is loosened only while it fits nothing else there. */
  target(target: DurableTarget, page: string): DurableTarget {
    const { role, name, row } = target;
    const loose = this.pattern(name ?? '');
    const fits = new RegExp(`^${loose.split('*').map(escaped).join('.*')}$`, 'i');
    const rivals = [...page.matchAll(CONTROLS)].some(
      ([, each, other = '']) => each === role && other !== name && fits.test(other),
    );
    return {
      ...target,
      ...(name !== undefined && { name: rivals ? this.text(name) : loose }),
      ...(row !== undefined && { row: this.text(row) }),
    };
  }

  private isToken(value: string, key = ''): boolean {
    const given = this.task.goal.includes(value) || this.text(value) !== value;
    return !given && !value.includes('{{') && (TOKEN_NAME.test(key) || TOKEN.test(value));
  }

  /** True when only the page can give this address again: it has a token in it, or a port that may be picked afresh. */
  isFleeting(url: URL): boolean {
    const port = url.origin !== this.start?.origin && url.port !== '' && this.text(url.href) === url.href;
    const inQuery = [...url.searchParams].some(([key, value]) => this.isToken(value, key));
    return (
      (port && !this.task.goal.includes(url.host)) ||
      inQuery ||
      url.pathname.split('/').some((part) => this.isToken(part))
    );
  }

  /** Relative to the start's origin, with variables put back and tokens left out. */
  address(url: URL): string {
    const named = (value: string, key: string, asAtStart: boolean): string => {
      const same = this.vars.filter(([, each]) => each === value || encodeURIComponent(each) === value);
      const [name] = same.find(([each]) => each === key) ?? (asAtStart || value.length > SHORT ? same[0] : []) ?? [];
      return name === undefined ? value : `{{${name}}}`;
    };
    const startPath = this.start?.pathname.split('/') ?? [];
    const path = url.pathname.split('/').map((part, at, parts) =>
      named(
        part,
        '',
        parts.slice(0, at + 1).every((each, i) => each === startPath[i]),
      ),
    );
    const query = url.search
      .slice(1)
      .split('&')
      .flatMap((pair) => {
        const [, key = '', value] = /^([^=]*)(?:=(.*))?$/.exec(pair) ?? [];
        if (!value) return pair || [];
        const asAtStart = this.start?.search.slice(1).split('&').includes(pair) ?? false;
        const kept = named(value, key, asAtStart);
        return !asAtStart && this.isToken(kept, key) ? [] : `${key}=${kept}`;
      });
    const origin = url.origin === this.start?.origin && !url.pathname.startsWith('//') ? '' : url.origin;
    const whole = origin + path.join('/') + (query.length > 0 ? `?${query.join('&')}` : '') + url.hash;
    return this.text(whole.replace(/%7B%7B(\w+)%7D%7D/g, '{{$1}}'));
  }
}
