// The middle of a trial: opens the stage, lets the actor act, scores what the journal holds, and saves the record.
import { dirname } from 'node:path';
import type { Page } from 'playwright';
import { HarnessError } from '../../agent/contract/errors.ts';
import type { OperatorState } from '../../agent/contract/events.ts';
import { rowValues, type Claim, type Usage } from '../../agent/contract/result.ts';
import { taskLimits } from '../../agent/contract/task.ts';
import { LostTimeError } from '../../agent/model/errors.ts';
import type { Actor, ActorInput } from '../actors/actor.ts';
import type { Briefing, ReadyCase } from '../cases/setup.ts';
import { Clock } from '../control/clock.ts';
import { Halt, untilAborted } from '../control/halt.ts';
import { linkToViewer, type LiveTrial } from '../control/link.ts';
import { Operator } from '../control/operator.ts';
import { needsOurLoop, OperatorScript } from '../control/script.ts';
import { scoreTrial } from '../score/index.ts';
import { isPlaybook } from '../score/text.ts';
import { loadSecrets, type Secrets } from '../stage/secrets.ts';
import { openStage, type BrowserSource, type Stage } from '../stage/stage.ts';
import { BROWSER_DIED, mayBeDueToBrowser, settleExpectation } from './assess.ts';
import { judgeAnswer, judgeClient } from './judge.ts';
import { openForPrepare } from './prepare.ts';
import { toCsv } from './store/csv.ts';
import { collectedRows, summariseEvents, withoutPreparation } from './store/summarise-events.ts';
import { FileJournal } from './store/journal.ts';
import type { SavedTrial, TrialRecord } from './store/record.ts';
import { artifactReader, saveRecord, UNFINISHED } from './store/trial-files.ts';

/** How a host watches and controls a trial. */
export interface Supervision {
  mode?: OperatorState['mode'];
  onStart?: (trial: LiveTrial) => void;
  /** Interrupts the trial, which then ends as a harness error. */
  signal?: AbortSignal;
}

interface AttemptPlan extends ReadyCase {
  /** Saved before anything else happens, so that a killed process leaves a record that says "interrupted". */
  record: TrialRecord;
  dir: string;
  actor: Actor;
  browser: BrowserSource;
  startUrl?: string;
  stepPictures: boolean;
  draftUsage?: Usage;
  /** The model that judges a rubric. */
  judge?: string;
  supervision: Supervision;
}

/** Any error but a HarnessError is a bug, so its stack is included. */
export function describeError(error: unknown): string {
  if (error instanceof HarnessError) return error.message;
  return error instanceof Error ? (error.stack ?? error.message) : String(error);
}

/** If a limit or the operator cuts the actor short, that becomes the claim, whatever the actor returned or threw. */
async function actUntilHalted(actor: Actor, input: ActorInput): Promise<Claim> {
  try {
    const claim = await actor.act(input);
    input.signal.throwIfAborted();
    return claim;
  } catch (error) {
    if (error instanceof LostTimeError) throw error;
    const cause: unknown = input.signal.aborted ? input.signal.reason : error;
    if (cause instanceof Halt) return cause.claim;
    throw cause;
  }
}

/** It throws only if the attempt cannot start: a secret is missing, or its folder cannot be written. */
export class Attempt {
  private readonly plan: AttemptPlan;
  private readonly secrets: Secrets;
  private readonly journal: FileJournal;
  private readonly ending = new AbortController();
  private record: TrialRecord;
  private diskError?: Error;
  private stage?: Stage;

  constructor(plan: AttemptPlan) {
    this.plan = plan;
    this.secrets = loadSecrets(plan.task);
    this.record = saveRecord(plan.dir, this.secrets.redactDeep(plan.record));
    this.journal = new FileJournal(plan.dir, this.secrets, (error) => this.ending.abort((this.diskError ??= error)));
  }

  async run(): Promise<SavedTrial> {
    const { plan, journal } = this;
    const { signal } = plan.supervision;
    const interrupt = (): void => this.ending.abort(new HarnessError(UNFINISHED));
    signal?.addEventListener('abort', interrupt);
    if (signal?.aborted) interrupt();
    this.emitStart();
    try {
      await this.score(await this.runActor());
    } catch (error) {
      const message = this.secrets.redact(describeError(error));
      journal.emit({ type: 'problem', severity: 'fatal', message });
      this.record = { ...this.record, ...summariseEvents(journal.events), outcome: 'error', error: message };
    }
    try {
      return saveRecord(plan.dir, this.record);
    } finally {
      const { outcome, claimed, status, reason, findings } = this.record;
      journal.emit({ type: 'end', outcome, claimed, status, reason, findings });
      journal.close();
      signal?.removeEventListener('abort', interrupt);
      this.ending.abort(new HarnessError('The trial has ended.'));
      await this.stage?.close();
    }
  }

  private emitStart(): void {
    const { record, task, actor, draftUsage } = this.plan;
    const { id, agent, source, drafted } = record;
    const abilities = { capabilities: actor.capabilities, steerable: !actor.capabilities.ownLoop };
    this.journal.emit({ type: 'start', id, task, agent, source, drafted, ...abilities, pid: process.pid });
    if (draftUsage) this.journal.emit({ type: 'usage', ...draftUsage });
  }

  /** Returns the stage, and the page that the agent ended on. */
  private async runActor(): Promise<{ stage: Stage; page: Page }> {
    const { plan, journal, secrets, ending } = this;
    const { task, actor, dir, stepPictures, judge, under, operator: rules = [] } = plan;
    const { mode, onStart } = plan.supervision;
    const { capabilities } = actor;
    if (capabilities.ownLoop && (rules.some(needsOurLoop) || mode === 'approve-steps'))
      throw new HarnessError(
        'An agent with its own loop cannot be paused, steered or approved step by step. Its operator can only stop it, or reject a write.',
      );
    // A judge that cannot be used is found before the trial is paid for.
    if (judge && plan.hasRubric && !isPlaybook(plan.record.source)) judgeClient(judge);

    const { seconds } = taskLimits(task);
    const timeOut = (): void => ending.abort(new Halt('timeout', 'seconds', `The limit of ${seconds} s ran out.`));
    const clock = new Clock(seconds, timeOut);
    // Starting the browser is not the agent's time.
    const startClock = clock.hold();
    const operator = new Operator(journal, clock, ending, mode);
    const holdsWrites = rules.some(({ when }) => when.writing);
    const admitWrite = holdsWrites ? operator.admitWrite.bind(operator) : undefined;

    const shared = { task, secrets, journal, signal: ending.signal, stepPictures };
    const stage = (this.stage = await openStage(plan.browser, { ...shared, capabilities, admitWrite, under }));
    this.record.browser = stage.browserName;
    let { page } = stage;
    const live: LiveTrial = { dir, operator, page: () => page, listen: (listener) => this.follow(listener) };
    linkToViewer(live);
    onStart?.(live);

    const briefing = await this.brief(page);
    const script = new OperatorScript(briefing.operator ?? [], operator, task.url);
    for (const event of withoutPreparation(journal.events)) script.watch(event);
    journal.listen((event) => script.watch(event));

    await stage.startCondition();
    startClock();
    const start = plan.prepare ? { prepared: true } : { startUrl: plan.startUrl };
    const trial = { trialId: plan.record.trialId, case: plan.record.case, seed: plan.record.seed };
    const told = { task: briefing.task, vars: briefing.vars, trial, ...start };
    const input = { ...shared, ...told, stage, events: journal.events, operator, runDir: dirname(dir) };
    const claim = await actUntilHalted(actor, { ...input, onPage: (next) => (page = next) }).finally(() => {
      clock.hold();
      this.record.ms = clock.ms;
    });

    await (plan.within === undefined ? stage.flush() : stage.savePages());
    this.saveTable();
    const lastPage = capabilities.ownLoop ? stage.latestTab() : page;
    journal.emit({ type: 'finish', ...claim, url: lastPage?.url(), unusedRules: script.unused });
    return { stage, page };
  }

  /** Runs the module's `prepare`, if it has one. */
  private async brief(page: Page): Promise<Briefing> {
    const { plan } = this;
    const { prepare } = plan;
    if (!prepare) return plan;
    const preparing = openForPrepare(page, plan.task).then(() => prepare(page));
    const briefing = await untilAborted(preparing, this.ending.signal).catch((error: unknown) => {
      throw error instanceof Halt ? new HarnessError('The trial was stopped before prepare() had returned.') : error;
    });
    this.record.task = this.secrets.redactDeep(briefing.task);
    this.journal.emit({ type: 'prepared', task: briefing.task });
    return briefing;
  }

  /** Gives the listener the events so far, and then each new one. */
  private follow(listener: Parameters<LiveTrial['listen']>[0]): void {
    for (const event of this.journal.events) listener(event);
    this.journal.listen(listener);
  }

  private saveTable(): void {
    const rows = collectedRows(this.journal.events).map(rowValues);
    const columns = Object.keys(this.plan.task.columns ?? rows[0] ?? {});
    if (columns.length > 0)
      this.journal.save({ kind: 'csv', name: 'result.csv', mediaType: 'text/csv', body: toCsv(columns, rows) });
  }

  private async score(ended: { stage: Stage; page: Page }): Promise<void> {
    if (this.diskError) throw this.diskError;
    const { plan, secrets } = this;
    const { events } = this.journal;
    const { signal } = plan.supervision;
    const expectation = await settleExpectation({ ...plan, ...ended, record: this.record, events, signal });
    const rescore = async (record: TrialRecord): Promise<void> => {
      const scored = await scoreTrial(record, { events, read: artifactReader(plan.dir) }, expectation);
      if (this.diskError) throw this.diskError;
      if (mayBeDueToBrowser(scored) && (await ended.stage.browserDied())) throw new HarnessError(BROWSER_DIED);
      // The events are redacted already. These can also quote the spec or the module.
      const { checks, table, module, judgements } = scored;
      this.record = { ...scored, ...secrets.redactDeep({ checks, table, module, judgements }) };
    };
    // Code scores first, so that its checks are kept even if the judge fails.
    await rescore(this.record);
    const judgements = await judgeAnswer(this.record, {
      rubric: expectation.expect?.rubric,
      judge: plan.judge,
      signal,
    });
    if (judgements) await rescore({ ...this.record, judgements });
  }
}
