// Acts as the operator by following a spec's `operator` rules.
import type { RunEvent } from '../../agent/contract/events.ts';
import { matchesRequest, matchesUrl } from '../spec/match.ts';
import type { OperatorRule } from '../spec/operator.ts';
import type { Operator, ApprovalRequest } from './operator.ts';

const includes = (text: string, part: string): boolean => text.toLowerCase().includes(part.toLowerCase());

/** An agent with its own loop can only be stopped or have its writes rejected. Any other rule needs our loop. */
export function needsOurLoop({ when, pause, steer, reject }: OperatorRule): boolean {
  const loopOnlyOptions = [when.aboutTo, when.pageShows, when.rows, pause, steer];
  const rejectsActions = reject !== undefined && when.writing === undefined;
  return rejectsActions || loopOnlyOptions.some((option) => option !== undefined);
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
    operator.onRequest = (request) => this.fireDueRules(request);
  }

  /** The numbers of the rules that never fired, counting from 1. */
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
    this.fireDueRules();
  }

  private fireDueRules(request?: ApprovalRequest): void {
    for (const state of this.rules) {
      const { rule } = state;
      // A rule that rejects a named action or write, such as Delete, fires every time. Any other rule fires once.
      const repeats = rule.reject !== undefined && (rule.when.aboutTo ?? rule.when.writing) !== undefined;
      if (state.fired && !repeats) continue;
      const isDue = state.visited && state.shown && this.rowCount >= (rule.when.rows ?? 0);
      if (!isDue || !this.matches(rule, request)) continue;
      state.fired = true;
      this.fire(rule);
    }
  }

  private matches({ when: { aboutTo, writing }, reject }: OperatorRule, request?: ApprovalRequest): boolean {
    if (writing !== undefined) return request?.kind === 'write' && matchesRequest(writing, request, this.baseUrl);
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
