// Counts the usage that a user's agent reports of itself, and ends the trial when that passes a limit.
import { Type, type Static } from '@sinclair/typebox';
import { HarnessError } from '../../agent/contract/errors.ts';
import type { Usage } from '../../agent/contract/result.ts';
import { optional } from '../../agent/contract/schema.ts';
import { costInUsd, findPrice } from '../../agent/model/prices.ts';
import { Halt } from '../control/halt.ts';
import type { ActorInput } from './actor.ts';
import { describeProblems, readFields } from './answer.ts';
import { RunBudget } from './budget.ts';

const amount = optional(Type.Number({ minimum: 0 }));
const ReportedUsageSchema = Type.Object({
  model: optional(Type.String({ maxLength: 200 })),
  inputTokens: amount,
  cacheReadTokens: amount,
  cacheWriteTokens: amount,
  outputTokens: amount,
  ms: amount,
  usd: amount,
});
export type ReportedUsage = Static<typeof ReportedUsageSchema>;

/** A sum of dollars may be too high by this much, as 0.1 + 0.2 is. */
const ROUNDING = 1e-9;

/** The model may be named with its provider or without. */
function priceOf(model: string): ReturnType<typeof findPrice> {
  return findPrice({ name: model, id: model.slice(model.indexOf(':') + 1) });
}

/** A report that cannot be read still counts, at an unknown cost, so that the trial never looks cheaper than it was. */
export function readUsage(given: unknown): { usage: Usage; problem?: string } {
  const result = readFields<ReportedUsage>(ReportedUsageSchema, given);
  const fields = 'value' in result ? result.value : {};
  const { model, inputTokens = 0, cacheReadTokens = 0, cacheWriteTokens = 0, outputTokens = 0, ms = 0 } = fields;
  const tokens = { inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens };
  const hasTokens = (fields.inputTokens ?? fields.outputTokens) !== undefined;
  const price = fields.usd === undefined && hasTokens && model ? priceOf(model) : undefined;
  const usd = price ? costInUsd(tokens, price) : (fields.usd ?? null);
  const usage: Usage = { ...tokens, ms, usd, ...(model && { model }), selfReported: true };
  if (hasTokens || usd !== null) return { usage };
  const cause = 'problems' in result ? describeProblems(result.problems) : 'Give inputTokens and outputTokens, or usd.';
  return { usage, problem: `The agent's usage could not be read, so its cost is unknown. ${cause}` };
}

export class Meter {
  /** This aborts with the trial's own signal, and also when the money runs out. */
  readonly signal: AbortSignal;
  private readonly ending = new AbortController();
  private readonly run: Pick<ActorInput, 'task' | 'journal'>;
  private readonly budget?: RunBudget;
  private readonly problems = new Set<string>();
  private usd?: number;

  /** Throws if the run's budget is spent already. */
  constructor(run: Pick<ActorInput, 'task' | 'journal' | 'signal' | 'runDir'>, budget?: number) {
    this.run = run;
    this.signal = AbortSignal.any([run.signal, this.ending.signal]);
    this.budget = budget === undefined ? undefined : new RunBudget(budget, run.runDir);
    this.budget?.check();
  }

  abort(reason: unknown): void {
    this.ending.abort(reason);
  }

  /** This aborts the signal and never throws, so that an agent cannot catch the error and go on spending. */
  add(given: unknown): void {
    try {
      this.count(given);
    } catch (error) {
      this.abort(error);
    }
  }

  /** Call this when the agent has ended. */
  warnIfUnheld(): void {
    if (this.usd === undefined && this.limitName)
      this.warn(`The agent reported no usage, so ${this.limitName} could not be held.`);
  }

  private get limitName(): string | undefined {
    if (this.run.task.limits?.usd !== undefined) return 'limits.usd';
    return this.budget && "the run's budget";
  }

  private warn(text: string): void {
    if (!this.problems.has(text)) this.run.journal.emit({ type: 'note', by: 'code', warning: true, text });
    this.problems.add(text);
  }

  private count(given: unknown): void {
    const { usage, problem } = readUsage(given);
    this.run.journal.emit({ type: 'usage', ...usage });
    if (problem) this.warn(problem);
    this.usd = (this.usd ?? 0) + (usage.usd ?? 0);
    if (usage.usd === null && this.limitName)
      throw new HarnessError(
        `The agent reported usage at an unknown cost, so ${this.limitName} cannot be held. ${problem ?? 'Report usd, or name a model that has a price in PROOFRUN_PRICES.'}`,
      );
    this.budget?.spend(usage.usd ?? 0);
    const limit = this.run.task.limits?.usd ?? Infinity;
    if (this.usd > limit + ROUNDING) throw new Halt('timeout', 'budget', `The limit of $${limit} was spent.`);
    this.budget?.check(ROUNDING);
  }
}
