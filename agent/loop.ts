// The agent's loop. Each turn observes, plans, asks the gate and runs one action, until a finish or a limit.
import type { Action } from './contract/action.ts';
import type { ActOptions, Browser, Gate, Planner } from './contract/agent.ts';
import type { Journal } from './contract/events.ts';
import type { ActResult, Vision } from './contract/observation.ts';
import type { Claim } from './contract/result.ts';
import type { Limits } from './contract/task.ts';
import { Progress } from './progress.ts';

interface LoopParts {
  planner: Planner;
  gate: Gate;
  browser: Browser;
  journal: Journal;
  limits: Limits;
  /** This is aborted when time runs out or the operator stops the trial. The loop then throws its reason. */
  signal: AbortSignal;
  /** Without this, the agent starts on the page that is already open. */
  startUrl?: string;
  vision?: Vision;
}

export async function runLoop(parts: LoopParts): Promise<Claim> {
  const { planner, gate, browser, journal, limits, signal, startUrl, vision } = parts;
  const progress = new Progress(() => browser.pixels());
  let warnings: string[] = [];
  let usd = 0;

  function report(result: ActResult, ms = 0): ActResult {
    journal.emit({ type: 'act', ms, ...result });
    return result;
  }

  async function runAndReport(action: Action, options?: ActOptions): Promise<ActResult> {
    const started = performance.now();
    const result = await browser.act(action, options);
    return report(result, Math.round(performance.now() - started));
  }

  let result = startUrl === undefined ? undefined : await runAndReport({ action: 'navigate', url: startUrl });

  while (journal.step < limits.steps) {
    if (limits.usd !== undefined && usd >= limits.usd)
      return { status: 'timeout', reason: 'budget', summary: `The limit of $${limits.usd} was spent.`, by: 'code' };

    await gate.ready();
    const observation = await browser.observe();
    const picture = await browser.takePicture(vision === 'always');
    journal.emit({ type: 'observe', ...observation, ...(picture && { picture: picture.artifact }) });
    await gate.ready();

    const step = journal.nextStep();
    const rowCount = browser.rows().length;
    const messages = [...warnings, ...gate.takeSteers()];
    const plan = await planner.next(
      {
        step,
        stepsLeft: limits.steps - step,
        observation,
        result,
        messages,
        rowCount,
        ...(picture && { pictures: [picture.part] }),
      },
      signal,
    );
    warnings = [];
    usd += plan.usage?.usd ?? 0;
    if (plan.usage) journal.emit({ type: 'usage', ...plan.usage });
    for (const text of plan.disclosures ?? []) journal.emit({ type: 'note', text, by: 'code' });
    for (const text of plan.warnings ?? []) journal.emit({ type: 'note', text, by: 'code', warning: true });

    if ('invalid' in plan) {
      result = report({ failure: 'invalid', message: plan.invalid });
    } else {
      const { by = 'agent', exactMatching, dismiss, mayFail, nextStep, stale } = plan;
      const action = await browser.pin(plan.action);
      const description = browser.describe(action);
      journal.emit({ type: 'plan', action, description });

      const { ending, warning } = await progress.checkRepeats(action, description, observation, rowCount);
      if (ending) return ending;
      if (warning) {
        warnings.push(warning);
        journal.emit({ type: 'problem', severity: 'recovering', message: warning });
      }

      const refusal = await gate.admit(description);
      result = refusal
        ? report({ failure: 'rejected', message: `The operator rejected this action: ${refusal.rejected}` })
        : await runAndReport(action, { exactMatching, dismiss, mayFail, nextStep });

      if (action.action === 'finish' && !result.failure) {
        for (const text of action.notes ?? []) journal.emit({ type: 'note', text, by });
        return {
          status: action.status,
          reason: action.reason,
          summary: action.summary ?? '',
          by,
          ...(stale && { stale }),
          ...(action.confidence !== undefined && { confidence: action.confidence }),
        };
      }
    }

    const ending = progress.checkFailures(result);
    if (ending) return ending;
  }
  return { status: 'timeout', reason: 'steps', summary: `The limit of ${limits.steps} steps ran out.`, by: 'code' };
}
