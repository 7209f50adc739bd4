// Replays a playbook, and lets a model point each stale step at the right thing. What a step does stays as written.
import type { AnyAction } from '../actions/define.ts';
import { givenTargets, type Action } from '../actions/index.ts';
import type { ActOptions, Plan, Planner, Turn } from '../contract/agent.ts';
import type { ActResult, Miss, Observation } from '../contract/observation.ts';
import type { Playbook, ReplayStep } from '../contract/playbook.ts';
import { actionOf, playbookPlanner } from './playbook.ts';
import { missedField } from './stale.ts';

/** The fields that name something on the page by its text. With the targets, they are all that a model may change. */
const NAMING_FIELDS = ['option', 'headers', 'facts', 'table'];
/** These actions only look, so a model may use them freely and they are not kept. */
const LOOKS = ['read', 'scroll', 'screenshot', 'look'];
/** These actions may open the way to a step, as a click on a menu does. They are kept, in front of the step. */
const OPENS = ['click', 'hover'];
const MOST_TURNS = 6;
const STEPS_OF_CONTEXT = 3;

export interface Mend {
  stale: ReplayStep;
  /** The same step, as it worked. */
  mended: AnyAction;
  /** The steps that have to come first. */
  before: Action[];
  /** The text of the page on which the step worked. */
  page: string;
}

export interface RepairLog {
  mends: Mend[];
  refusal?: Refusal;
}

/** Why a stale step was left as it is. */
interface Refusal {
  reason: string;
  isSiteAtFault: boolean;
  usage?: Plan['usage'];
}

/** The steps are shown as they are written, because a variable that the task does not use may hold the answer. */
function briefFor(steps: ReplayStep[], index: number): string {
  const show = (some: ReplayStep[]): string =>
    some.map(({ origin }) => JSON.stringify(origin?.written)).join('\n') || 'None.';
  const earlier = steps.slice(Math.max(0, index - STEPS_OF_CONTEXT), index);
  return `A saved script is doing this task, and one of its steps no longer fits the page. Do that one step and no more.
The steps that it has just done:
${show(earlier)}
The step that failed:
${show(steps.slice(index, index + 1))}
If what it names has been renamed or moved, call the same tool with the control or the text that now means the same. Leave its other fields as they are. If something must be opened or closed first, click or hover for that.
If nothing means the same, or the site's data or behaviour is wrong, do not work round it: finish as failed, and say what is wrong.`;
}

/** Whether the control is still on the page, and only its row is not. */
function lacksRow({ target, nearest }: Miss): boolean {
  const isSameControl = nearest.some(({ name, label }) => name === target.name && label === target.label);
  return target.row !== undefined && isSameControl && nearest.every(({ row }) => row !== target.row);
}

/** An observation gives each control's name in quotes. */
function shows({ text }: Observation, { target }: Miss): boolean {
  const name = target.name ?? target.label;
  return name !== undefined && text.toLowerCase().includes(`"${name.toLowerCase()}"`);
}

/** Takes the model's entry for each column that the step reads, so that the step keeps its columns. */
function sameColumns(own: unknown, given: unknown): unknown {
  if (typeof own !== 'object' || typeof given !== 'object' || Array.isArray(own)) return given;
  return Object.fromEntries(Object.entries({ ...own }).map(([key, text]) => [key, { ...given }[key as never] ?? text]));
}

/** The turns between a step's failure and its mend. */
class Mending {
  private readonly step: ReplayStep;
  private readonly model: Planner;
  private readonly options: ActOptions;
  private readonly before: Action[] = [];
  private brief: string[];
  private turns = 0;
  /** How the step itself last failed. */
  private failure: ActResult;
  /** The target that was last missed, and the step's key for it. The model may choose it again if its first choice fails. */
  private missed?: { key: string; miss: Miss };
  /** The step with the changes that have been tried so far. */
  private current: AnyAction;
  /** The latest action, and the page that it was chosen from. `own` marks the step itself, tried with no change. */
  private last?: { action: AnyAction; page: Observation; kind: 'look' | 'opens' | 'mend' | 'own' };

  constructor({ steps, version, dismiss }: Playbook<ReplayStep>, index: number, model: Planner, failure: ActResult) {
    this.step = steps[index]!;
    this.current = actionOf(this.step);
    this.brief = [briefFor(steps, index)];
    this.options = { exactMatching: version >= 2, dismiss };
    this.model = model;
    this.failure = failure;
  }

  /** Returns the next plan, the mend once the step has worked, or the reason for giving up. */
  async next(turn: Turn, signal: AbortSignal): Promise<Plan | Mend | Refusal> {
    const { last } = this;
    const { result = this.failure, observation } = turn;
    const worked = !result.failure && !result.miss;
    if (last && last.kind !== 'look' && worked) {
      const isReady = last.kind !== 'own' && this.isReady(last.action, last.page, observation);
      if (!isReady && last.kind !== 'opens') return this.mend(last.action, result, last.page);
      if (result.durable) this.before.push(result.durable);
      if (isReady) return this.run(this.current, observation, 'own');
    } else if (last?.kind === 'mend' || last?.kind === 'own') {
      this.failure = result;
      this.current = this.withDurable(last.action, result) ?? this.current;
    }
    const { miss } = this.failure;
    const key = missedField(this.current, miss);
    if (key && miss) this.missed = { key, miss };
    return this.ask(turn, signal);
  }

  /** Whether the action has opened the way to the step's own target, so that it comes first and does not replace the step. */
  private isReady({ action }: AnyAction, earlier: Observation, now: Observation): boolean {
    const miss = this.missed?.miss;
    if (!OPENS.includes(action)) return false;
    return !miss || (earlier.url === now.url && !shows(earlier, miss) && shows(now, miss));
  }

  private async ask(turn: Turn, signal: AbortSignal): Promise<Plan | Refusal> {
    const { miss } = this.failure;
    if (miss && lacksRow(miss))
      return {
        reason: 'The row that the step names is gone. A row is data, so no other is picked.',
        isSiteAtFault: true,
      };
    if (++this.turns > MOST_TURNS)
      return { reason: `The model did not mend the step in ${MOST_TURNS} turns.`, isSiteAtFault: false };
    const plan = await this.model.next({ ...turn, messages: [...this.brief, ...turn.messages] }, signal);
    this.brief = [];
    this.last = undefined;
    if ('invalid' in plan) return plan;
    const { action, usage } = plan;
    if (action.action === 'finish')
      return {
        reason: `The model found nothing to mend: ${action.summary ?? action.status}`,
        isSiteAtFault: action.status === 'failed',
        usage,
      };
    return { ...this.planFor(action, turn.observation), usage };
  }

  private planFor(given: AnyAction, page: Observation): Plan {
    const { action } = this.current;
    const isFound = OPENS.includes(action) && !this.missed;
    if (given.action === action && !isFound) return this.run(this.pointedAs(given), page, 'mend');
    if (LOOKS.includes(given.action)) return this.run(given, page, 'look');
    if (OPENS.includes(given.action)) return this.run(given, page, 'opens');
    return { invalid: `Only the step that failed may be done. Call ${action}, or finish as failed.` };
  }

  /** The step with the model's choice in place of what was not found. */
  private pointedAs(given: AnyAction): AnyAction {
    const current = { ...this.current };
    const { missed } = this;
    if (missed) current[missed.key] = given[missed.key] ?? current[missed.key];
    if (this.failure.miss) return current;
    if (given.like && (current.pattern ?? current.like)) return { ...current, pattern: undefined, like: given.like };
    const fields = NAMING_FIELDS.filter((key) => given[key] !== undefined && (key in current || key === 'table'));
    return { ...current, ...Object.fromEntries(fields.map((key) => [key, sameColumns(current[key], given[key])])) };
  }

  private run(action: AnyAction, page: Observation, kind: NonNullable<Mending['last']>['kind']): Plan {
    this.last = { action, page, kind };
    return { action: action as Action, ...this.options };
  }

  /** Replaces an element number or an example row by the form that a playbook holds. */
  private withDurable(action: AnyAction, { durable }: ActResult): AnyAction | undefined {
    const numbered = givenTargets(action).filter(({ value }) => typeof value === 'number');
    const keys = numbered.map(({ key }) => key).concat(action.like ? ['like', 'pattern', 'headers'] : []);
    if (keys.length > 0 && !durable) return undefined;
    return { ...action, ...Object.fromEntries(keys.map((key) => [key, (durable as AnyAction)[key]])) };
  }

  private mend(action: AnyAction, result: ActResult, page: Observation): Mend | Refusal {
    const mended = this.withDurable(action, result);
    if (!mended)
      return {
        reason: 'The control that the model chose has no name that a playbook could hold.',
        isSiteAtFault: false,
      };
    return { stale: this.step, mended, before: this.before, page: page.text };
  }
}

/** `createModel` is called for each stale step, so that each has a short conversation of its own. */
export function repairPlanner(playbook: Playbook<ReplayStep>, createModel: () => Planner, log: RepairLog): Planner {
  let replay = playbookPlanner(playbook);
  let taken = 0;
  let mending: Mending | undefined;

  async function next(turn: Turn, signal: AbortSignal): Promise<Plan> {
    if (!mending) {
      const plan = await replay.next(turn, signal);
      const { result } = turn;
      const isStale = 'stale' in plan && plan.stale && plan.stale.action !== 'finish';
      if (!isStale || !result) {
        taken++;
        return plan;
      }
      mending = new Mending(playbook, taken - 1, createModel(), result);
    }
    const answer = await mending.next(turn, signal);
    if ('reason' in answer) {
      log.refusal = answer;
      const { reason: summary, usage } = answer;
      return { action: { action: 'finish', status: 'failed', reason: 'stale-playbook', summary }, by: 'code', usage };
    }
    if (!('mended' in answer)) return answer;
    log.mends.push(answer);
    mending = undefined;
    replay = playbookPlanner(playbook, taken);
    return next(turn, signal);
  }
  return { next };
}
