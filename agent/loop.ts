// The agent: observe, plan, gate, act, one action a turn, until it finishes or a limit ends it.
import type { Action } from './contract/action.ts';
import type { Browser, Gate, Planner } from './contract/agent.ts';
import type { Journal } from './contract/events.ts';
import type { ActResult } from './contract/observation.ts';
import type { Claim } from './contract/result.ts';
import type { Limits } from './contract/task.ts';
import { Progress } from './progress.ts';

export interface LoopParts {
  planner: Planner;
  gate: Gate;
  browser: Browser;
  journal: Journal;
  limits: Limits;
  /** Aborted when time runs out or the operator stops the trial; the loop then throws its reason. */
  signal: AbortSignal;
  /** Absent when the agent starts on the page as it is. */
  startUrl?: string;
}

export async function runLoop({
  planner,
  gate,
  browser,
  journal,
  limits,
  signal,
  startUrl,
}: LoopParts): Promise<Claim> {
  const progress = new Progress();
  let warnings: string[] = [];
  let usd = 0;

  function report(result: ActResult, ms = 0): ActResult {
    journal.emit({ type: 'act', ms, ...result });
    return result;
  }

  async function act(action: Action): Promise<ActResult> {
    const started = performance.now();
    const result = await browser.act(action);
    return report(result, Math.round(performance.now() - started));
  }

  let result = startUrl === undefined ? undefined : await act({ action: 'navigate', url: startUrl });

  while (journal.step < limits.steps) {
    if (limits.usd !== undefined && usd >= limits.usd)
      return { status: 'timeout', reason: 'budget', summary: `The limit of $${limits.usd} was spent.`, by: 'code' };

    await gate.ready();
    const observation = await browser.observe();
    journal.emit({ type: 'observe', ...observation });
    await gate.ready();

    const step = journal.nextStep();
    const rowCount = browser.rows().length;
    const messages = [...warnings, ...gate.takeSteers()];
    const plan = await planner.next(
      { step, stepsLeft: limits.steps - step, observation, result, messages, rowCount },
      signal,
    );
    warnings = [];
    usd += plan.usage?.usd ?? 0;
    if (plan.usage) journal.emit({ type: 'usage', ...plan.usage });
    for (const text of plan.disclosures ?? []) journal.emit({ type: 'note', text, by: 'code' });

    if ('invalid' in plan) {
      result = report({ failure: 'invalid', message: plan.invalid });
    } else {
      const { action, by = 'agent' } = plan;
      const description = browser.describe(action);
      journal.emit({ type: 'plan', action, description });

      const concern = progress.review(action, description, observation, rowCount);
      if (typeof concern === 'object') return concern;
      if (concern) {
        warnings.push(concern);
        journal.emit({ type: 'problem', severity: 'recovering', message: concern });
      }

      const refusal = await gate.admit(description);
      result = refusal
        ? report({ failure: 'rejected', message: `The operator rejected this action: ${refusal.rejected}` })
        : await act(action);

      if (action.action === 'finish' && !result.failure) {
        for (const text of action.notes ?? []) journal.emit({ type: 'note', text, by });
        return { status: action.status, reason: action.reason, summary: action.summary ?? '', by };
      }
    }

    const ending = progress.tally(result);
    if (ending) return ending;
  }
  return { status: 'timeout', reason: 'steps', summary: `The limit of ${limits.steps} steps ran out.`, by: 'code' };
}
