// Plays the operator from a spec's `operator` rules.
import type { RunEvent } from '../../agent/contract/events.ts';
import { matchesRequest, matchesUrl } from '../grade/match.ts';
import type { OperatorRule } from '../spec/operator.ts';
import type { Operator, Request } from './operator.ts';

const includes = (text: string, part: string): boolean => text.toLowerCase().includes(part.toLowerCase());

/** An agent with its own loop can be stopped, and its writes rejected; nothing else reaches it. */
export function needsOurLoop({ when, pause, steer, reject }: OperatorRule): boolean {
  const inside = when.aboutTo ?? when.pageShows ?? when.rows ?? pause ?? steer;
  return inside !== undefined || (reject !== undefined && when.writing === undefined);
}

export class OperatorScript {
  private readonly rules: { rule: OperatorRule; visited: boolean; shown: boolean; fired: boolean }[];
  private readonly operator: Operator;
  private readonly baseUrl?: string;
  private rowCount = 0;

  constructor(rules: OperatorRule[], operator: Operator, baseUrl?: string) {
    this.rules = rules.map((rule) => ({
      rule,
      visited: !rule.when.visited,
      shown: !rule.when.pageShows,
      fired: false,
    }));
    this.operator = operator;
    this.baseUrl = baseUrl;
    operator.onRequest = (request) => this.review(request);
  }

  /** The numbers of the rules whose moment never came. */
  get unused(): number[] {
    return this.rules.flatMap(({ fired }, index) => (fired ? [] : [index + 1]));
  }

  watch(event: RunEvent): void {
    if (event.type === 'operator') return;
    if (event.type === 'rows') this.rowCount = event.from + event.rows.length;
    for (const state of this.rules) {
      const { visited = '', pageShows = '' } = state.rule.when;
      if (event.type === 'visit') state.visited ||= matchesUrl(visited, event.url, this.baseUrl);
      if (event.type === 'observe') state.shown ||= includes(event.text, pageShows);
    }
    this.review();
  }

  private review(request?: Request): void {
    for (const state of this.rules) {
      const { rule } = state;
      // An operator who refuses Delete refuses it every time; every other rule fires once.
      const standing = rule.reject !== undefined && (rule.when.aboutTo ?? rule.when.writing) !== undefined;
      if (state.fired && !standing) continue;
      if (!state.visited || !state.shown || this.rowCount < (rule.when.rows ?? 0) || !this.fits(rule, request))
        continue;
      state.fired = true;
      this.fire(rule);
    }
  }

  private fits({ when: { aboutTo, writing }, reject }: OperatorRule, request?: Request): boolean {
    if (writing !== undefined) {
      const [method = '', url = ''] = request?.description.split(' ') ?? [];
      return request?.kind === 'write' && matchesRequest(writing, { method, url }, this.baseUrl);
    }
    if (aboutTo === undefined && reject === undefined) return true;
    return request?.kind === 'action' && includes(request.description, aboutTo ?? '');
  }

  private fire({ pause, stop, reject, steer }: OperatorRule): void {
    if (reject !== undefined) this.operator.send({ command: 'reject', text: reject });
    if (steer !== undefined) this.operator.send({ command: 'steer', text: steer });
    if (stop) this.operator.send({ command: 'stop' });
    if (pause === undefined) return;
    this.operator.send({ command: 'pause' });
    setTimeout(() => this.operator.send({ command: 'resume' }), pause * 1000).unref();
  }
}
