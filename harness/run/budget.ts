// The whole run's budget. Workers are separate processes, so what they spend is added up in a file.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Planner } from '../../agent/contract/agent.ts';
import { HarnessError } from '../../agent/contract/errors.ts';

/** Running out is a harness error, not the agent's failure: the trial can be resumed with a larger budget. */
export function withinBudget(planner: Planner, budget: number, runDir: string): Planner {
  const ledger = join(runDir, 'spent.txt');
  return {
    async next(turn, signal) {
      const amounts = existsSync(ledger) ? readFileSync(ledger, 'utf8').split('\n') : [];
      const spent = amounts.reduce((sum, amount) => sum + Number(amount), 0);
      if (spent >= budget)
        throw new HarnessError(
          `The run has spent $${spent.toFixed(4)} of its budget of $${budget}. Raise PROOFRUN_BUDGET to go on.`,
        );
      const plan = await planner.next(turn, signal);
      if (plan.usage?.usd === null)
        throw new HarnessError(
          "The server reported no token counts, so the run's budget cannot be held. Unset PROOFRUN_BUDGET.",
        );
      appendFileSync(ledger, `${plan.usage?.usd ?? 0}\n`);
      return plan;
    },
  };
}
