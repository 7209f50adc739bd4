// The whole run's budget. Workers are separate processes, so what they spend is added up in a file.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Planner } from '../../agent/contract/agent.ts';
import { HarnessError } from '../../agent/contract/errors.ts';

export class RunBudget {
  private readonly usd: number;
  private readonly spentFile: string;

  constructor(usd: number, runDir: string) {
    this.usd = usd;
    this.spentFile = join(runDir, 'spent.txt');
  }

  spend(usd: number): void {
    appendFileSync(this.spentFile, `${usd}\n`);
  }

  /** Running out is a harness error, not the agent's failure: the trial can be resumed with a larger budget. */
  check(margin = 0): void {
    const amounts = existsSync(this.spentFile) ? readFileSync(this.spentFile, 'utf8').split('\n') : [];
    const spent = amounts.reduce((sum, amount) => sum + Number(amount), 0);
    if (spent >= this.usd + margin)
      throw new HarnessError(
        `The run has spent $${spent.toFixed(4)} of its budget of $${this.usd}. Raise PROOFRUN_BUDGET to go on.`,
      );
  }
}

export function withinBudget(planner: Planner, usd: number | undefined, runDir: string): Planner {
  if (usd === undefined) return planner;
  const budget = new RunBudget(usd, runDir);
  return {
    ...planner,
    async next(turn, signal) {
      budget.check();
      const plan = await planner.next(turn, signal);
      if (plan.usage?.usd === null)
        throw new HarnessError(
          plan.usage.selfReported
            ? "The planner reported usage at an unknown cost, so the run's budget cannot be held. Report usd."
            : "The server reported no token counts, so the run's budget cannot be held. Unset PROOFRUN_BUDGET.",
        );
      budget.spend(plan.usage?.usd ?? 0);
      return plan;
    },
  };
}
