// One trial of any agent: open the stage, let it act, judge what was observed, and save the record.
import { dirname } from 'node:path';
import type { Page } from 'playwright';
import { HarnessError } from '../../agent/contract/errors.ts';
import type { OperatorState } from '../../agent/contract/events.ts';
import { valuesOf, type Usage } from '../../agent/contract/result.ts';
import { limitsOf, type Task } from '../../agent/contract/task.ts';
import { Clock } from '../control/clock.ts';
import { Halt } from '../control/halt.ts';
import { Operator } from '../control/operator.ts';
import { needsOurLoop, OperatorScript } from '../control/script.ts';
import type { SavedTrial, TrialIdentity, TrialRecord } from '../grade/record.ts';
import type { OperatorRule } from '../spec/operator.ts';
import type { Actor } from './actor.ts';
import { toCsv } from '../report/csv.ts';
import { digest, rowsOf } from './digest.ts';
import { FileJournal } from './journal.ts';
import { judge, type Expectation } from './judge.ts';
import { link, type LiveTrial } from './link.ts';
import { perform } from './perform.ts';
import { loadSecrets, type Secrets } from './secrets.ts';
import { openStage, type Host, type Stage } from './stage.ts';
import { saveRecord, UNFINISHED } from './store.ts';

export interface Watching {
  mode?: OperatorState['mode'];
  onStart?: (trial: LiveTrial) => void;
  /** Ends the trial as interrupted: an error, not a result. */
  signal?: AbortSignal;
}

export interface TrialPlan extends Watching {
  identity: TrialIdentity;
  dir: string;
  task: Task;
  actor: Actor;
  host: Host;
  vars?: Record<string, string>;
  /** Start on the host's page as it is, without opening `task.url`. */
  stay?: boolean;
  screenshots?: boolean;
  /** What drafting the task cost. */
  spent?: Usage;
  operator?: OperatorRule[];
  /** Called once the agent has ended, while its page is still open. `record` gives the trial, verified but not graded. */
  expectation?: (record: () => TrialRecord, page: Page) => Promise<Expectation>;
}

/** The record of a trial in which nothing has been judged. */
export function unjudged(
  identity: TrialIdentity,
  task: Task,
  outcome: 'error' | 'skipped',
  error: string,
): TrialRecord {
  const verdict = { claimed: null, status: null, reason: null, findings: [], falseSuccess: false, checks: [] };
  const startedAt = new Date().toISOString();
  return {
    version: 1,
    ...identity,
    startedAt,
    ms: 0,
    task,
    outcome,
    error,
    ...verdict,
    summary: '',
    summaryBy: 'code',
    ...digest([]),
  };
}

/** An error that we did not raise on purpose is a bug, and its stack is wanted. */
export function errorText(error: unknown): string {
  if (error instanceof HarnessError) return error.message;
  return error instanceof Error ? (error.stack ?? error.message) : String(error);
}

class Trial {
  private readonly plan: TrialPlan;
  private readonly secrets: Secrets;
  private readonly journal: FileJournal;
  private readonly ending = new AbortController();
  private record: TrialRecord;
  private diskError?: Error;
  private stage?: Stage;

  constructor(plan: TrialPlan) {
    this.plan = plan;
    this.secrets = loadSecrets(plan.task);
    this.record = saveRecord(
      plan.dir,
      this.secrets.redactDeep(unjudged(plan.identity, plan.task, 'error', UNFINISHED)),
    );
    this.journal = new FileJournal(plan.dir, this.secrets, (error) => this.ending.abort((this.diskError ??= error)));
  }

  async run(): Promise<SavedTrial> {
    const { plan, journal } = this;
    const { id, agent, source, drafted } = plan.identity;
    const interrupt = (): void => this.ending.abort(new HarnessError(UNFINISHED));
    plan.signal?.addEventListener('abort', interrupt);
    if (plan.signal?.aborted) interrupt();
    journal.emit({
      type: 'start',
      id,
      task: plan.task,
      agent,
      source,
      drafted,
      steerable: 'planner' in plan.actor,
      pid: process.pid,
    });
    if (plan.spent) journal.emit({ type: 'usage', ...plan.spent });
    try {
      await this.judge(await this.act());
    } catch (error) {
      const message = this.secrets.redact(errorText(error));
      journal.emit({ type: 'problem', severity: 'fatal', message });
      this.record = { ...this.record, ...digest(journal.events), outcome: 'error', error: message };
    }
    try {
      return saveRecord(plan.dir, this.record);
    } finally {
      const { outcome, claimed, status, reason, findings } = this.record;
      journal.emit({ type: 'end', outcome, claimed, status, reason, findings });
      journal.close();
      plan.signal?.removeEventListener('abort', interrupt);
      this.ending.abort(new HarnessError('The trial has ended.'));
      await this.stage?.close();
    }
  }

  /** Returns the page that the agent ended on. */
  private async act(): Promise<Page> {
    const { plan, journal, secrets, ending } = this;
    const { task, actor, dir, vars = {}, operator: rules = [] } = plan;
    const { signal } = ending;
    const stepPictures = plan.screenshots ?? true;
    const steerable = 'planner' in actor;
    if (!steerable && (rules.some(needsOurLoop) || plan.mode === 'approve-steps'))
      throw new HarnessError(
        'An agent with its own loop cannot be paused, steered or approved step by step. Its operator can only stop it, or reject a write.',
      );

    const { seconds } = limitsOf(task);
    const clock = new Clock(seconds, () =>
      ending.abort(new Halt('timeout', 'seconds', `The limit of ${seconds} s ran out.`)),
    );
    const startClock = clock.hold();
    const operator = new Operator(journal, clock, ending, plan.mode);
    const script = new OperatorScript(rules, operator, task.url);
    journal.listen((event) => script.watch(event));
    const holdsWrites = plan.mode === 'approve-writes' || rules.some(({ when }) => when.writing);
    const admitWrite = holdsWrites ? operator.admitWrite.bind(operator) : undefined;

    const stage = (this.stage = await openStage(plan.host, {
      task,
      secrets,
      journal,
      signal,
      watchPages: !steerable,
      stepPictures,
      admitWrite,
    }));
    let { page } = stage;
    const listen: LiveTrial['listen'] = (listener) => {
      journal.events.forEach((event) => listener(event));
      journal.listen(listener);
    };
    const live = { dir, operator, page: () => page, listen };
    link(live);
    plan.onStart?.(live);

    startClock();
    const claim = await perform({
      actor,
      task,
      stage,
      secrets,
      journal,
      signal,
      vars,
      gate: operator,
      runDir: dirname(dir),
      startUrl: plan.stay ? undefined : task.url,
      stepPictures,
      onPage: (next) => (page = next),
    }).finally(() => {
      clock.hold();
      this.record.ms = clock.ms;
    });

    await stage.flush();
    this.saveTable();
    journal.emit({ type: 'finish', ...claim, unusedRules: script.unused });
    return page;
  }

  private saveTable(): void {
    const rows = rowsOf(this.journal.events).map(valuesOf);
    const columns = Object.keys(this.plan.task.columns ?? rows[0] ?? {});
    if (columns.length > 0)
      this.journal.save({ kind: 'csv', name: 'result.csv', mediaType: 'text/csv', body: toCsv(columns, rows) });
  }

  private async judge(page: Page): Promise<void> {
    const { dir, expectation } = this.plan;
    const { events } = this.journal;
    if (this.diskError) throw this.diskError;
    const wanted = (await expectation?.(() => judge(this.record, events, dir, {}), page)) ?? {};
    const { checks, table, module, ...rest } = judge(this.record, events, dir, wanted);
    this.record = { ...rest, ...this.secrets.redactDeep({ checks, table, module }) };
  }
}

/** Throws only when the trial cannot start: a secret is missing, or its folder cannot be written. */
export async function runTrial(plan: TrialPlan): Promise<SavedTrial> {
  return new Trial(plan).run();
}
