// Replays a playbook strictly: it never guesses at a target, and never repeats an ending that did not come about.
import type { Action, ActionName, ActionOf } from '../contract/action.ts';
import type { Plan, Planner, Turn } from '../contract/agent.ts';
import type { ActResult, Failure, Observation } from '../contract/observation.ts';
import type { Playbook, PlaybookStep } from '../contract/playbook.ts';
import type { Reason, Status } from '../contract/status.ts';

const WHY: Record<ActionName, string> = {
  navigate: 'Open the page.',
  click: 'Click the control that the playbook names.',
  type: 'Fill in the field.',
  select: 'Choose the option.',
  press: 'Press the key.',
  hover: 'Point at the control to see what it shows.',
  scroll: 'Scroll the page.',
  back: 'Go back to the previous page.',
  read: 'Read more of the page.',
  tab: 'Go to another tab, or close it.',
  dialog: "Answer the page's question.",
  upload: 'Attach the file.',
  download: 'Save the file.',
  screenshot: 'Keep a picture of the page as evidence.',
  wait: 'Wait for the page.',
  collect: 'Read the data from the page.',
  finish: 'The playbook has reached its last step.',
};

/** Endings that the browser can confirm, and the failures that confirm them. */
const SHOWN_BY: Partial<Record<Reason, Failure[]>> = {
  guard: ['guard'],
  unreachable: ['unreachable', 'timeout'],
  crashed: ['crashed', 'timeout'],
};
const WALLS: Reason[] = ['login-wall', 'forbidden', 'rate-limited', 'captcha'];
const HELD = /^Proofrun held back /m;
const SIGN_IN = /pass(word|code|phrase)|user ?name|\b(sign|log)[ -]?(in|on)\b/i;

function ending(status: Status, reason: Reason | undefined, summary: string): Plan {
  const why = 'The playbook cannot end as it was written.';
  return { action: { action: 'finish', why, status, ...(reason && { reason }), summary }, by: 'code' };
}

function signsIn(step: PlaybookStep): boolean {
  if (step.action === 'type' && /^\{\{[^{}]+\}\}$/.test(step.text)) return true;
  return 'target' in step && typeof step.target === 'object' && SIGN_IN.test(step.target.name ?? '');
}

const fillsForm = (step?: PlaybookStep): boolean =>
  step?.action === 'select' || (step?.action === 'type' && !step.submit);

class Replay implements Planner {
  private readonly steps: PlaybookStep[];
  /** How many steps have been handed out, which is also the number of the latest. */
  private taken = 0;
  /** Every kind of failure that the browser has reported. */
  private readonly failures = new Set<Failure>();
  /** The ending that code has decided on, offered again if the operator rejects it. */
  private decided?: Plan;

  constructor(steps: PlaybookStep[]) {
    this.steps = steps;
  }

  next(turn: Turn): Promise<Plan> {
    if (turn.result?.failure) this.failures.add(turn.result.failure);
    // A held request fails its step only when it was a page load.
    if ([turn.result?.message, ...turn.observation.notices].some((text) => HELD.test(text ?? '')))
      this.failures.add('guard');
    this.decided ??= turn.result && this.review(turn.result, turn);
    return Promise.resolve(this.decided ?? this.advance(turn));
  }

  private advance(turn: Turn): Plan {
    const step = this.steps[this.taken++];
    if (!step) return ending('failed', 'stale-playbook', 'The playbook ran out of steps without a finish that worked.');
    const action: Action & Pick<PlaybookStep, 'mayFail'> = { ...step, why: step.why || WHY[step.action] };
    delete action.mayFail;
    return (action.action === 'finish' && this.overrule(action, turn)) || { action, by: 'playbook' };
  }

  /** The ending that the last result calls for, if the playbook cannot go on after it. */
  private review({ failure, message, incomplete }: ActResult, { observation, rowCount }: Turn): Plan | undefined {
    const step = this.steps[this.taken - 1];
    if (step?.mayFail || failure === 'guard' || failure === 'rejected') return undefined;
    const where = step ? `Step ${this.taken} (${step.action})` : 'Opening the start page';
    const { wall } = observation;
    if (!failure) {
      if (!incomplete || !wall) return undefined;
      const summary = `${where} stopped short with ${rowCount} rows: ${incomplete}`;
      return this.asPlanned(wall.reason) ? undefined : ending('blocked', wall.reason, summary);
    }
    if (wall && !this.expects(observation))
      return this.asPlanned(wall.reason)
        ? undefined
        : ending('blocked', wall.reason, `${where} met a wall at ${observation.url}: ${wall.evidence}`);

    const summary = `${where} failed: ${message}`;
    const stop = (status: Status, reason: Reason): Plan | undefined =>
      this.asPlanned(reason) ? undefined : ending(status, reason, summary);
    if (failure === 'crashed') return stop('failed', 'crashed');
    // A page that never loads is out of reach; any other step that runs out of time has met a limit.
    const opening = !step || step.action === 'navigate';
    if (failure === 'unreachable' || (failure === 'timeout' && opening) || !step) return stop('failed', 'unreachable');
    if (failure === 'timeout') return ending('timeout', 'seconds', summary);
    return ending('failed', 'stale-playbook', summary);
  }

  /** True when the next step is the playbook's own ending for this very trouble. */
  private asPlanned(reason: Reason): boolean {
    const next = this.steps[this.taken];
    return next?.action === 'finish' && next.reason === reason;
  }

  /** A sign-in form is no wall to the steps that fill it in and send it: if one of those fails, the form has changed. */
  private expects({ wall }: Observation): boolean {
    if (wall?.reason !== 'login-wall') return false;
    let [first, last] = [this.taken - 1, this.taken - 1];
    while (fillsForm(this.steps[first - 1])) first--;
    while (fillsForm(this.steps[last])) last++;
    return first >= 0 && this.steps.slice(first, last + 1).some(signsIn);
  }

  /** The ending that replaces a written one which this trial does not bear out. */
  private overrule({ status, reason }: ActionOf<'finish'>, { observation, rowCount }: Turn): Plan | undefined {
    const { wall, url } = observation;
    const where = `Step ${this.taken} (finish)`;
    const walled = wall && ending('blocked', wall.reason, `${where} was reached at a wall at ${url}: ${wall.evidence}`);
    if (status === 'success' || status === 'partial') return rowCount === 0 ? walled : undefined;
    if (!reason) return undefined;
    const stale = (found: string): Plan =>
      ending('failed', 'stale-playbook', `${where} expects ${status} (${reason}), but ${found}.`);
    if (WALLS.includes(reason)) return wall?.reason === reason ? undefined : (walled ?? stale(`${url} shows no wall`));
    const shown = SHOWN_BY[reason]?.some((failure) => this.failures.has(failure)) ?? true;
    return shown ? undefined : stale('no step failed in that way');
  }
}

export function playbookPlanner(playbook: Playbook): Planner {
  return new Replay(playbook.steps);
}
