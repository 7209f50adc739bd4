// Mends the playbooks of some evals in memory. A mend counts only once every case passes with it, and with no model.
import { existsSync } from 'node:fs';
import { relative } from 'node:path';
import { HarnessError } from '../../agent/contract/errors.ts';
import { describePlace } from '../../agent/contract/stale.ts';
import { describeModel } from '../../agent/planners/index.ts';
import { playbookPlanner } from '../../agent/planners/playbook.ts';
import { repairPlanner, type RepairLog } from '../../agent/planners/repair.ts';
import type { Actor, ActorInput } from '../actors/actor.ts';
import { budgetedModelPlanner } from '../actors/choose.ts';
import { loopActor, type PlannerFactory } from '../actors/loop.ts';
import type { Settings } from '../actors/settings.ts';
import { casesOf, type Case } from '../cases/case.ts';
import { readSource, withMends } from '../playbooks/mend.ts';
import { failureMessage } from '../report/terminal.ts';
import { fillPlaybook } from '../spec/fill-playbook.ts';
import { loadPlaybook, playbookPath, type Drafts, type LoadedPlaybook } from '../spec/playbook.ts';
import type { Spec } from '../spec/schema.ts';
import { runTrial } from '../trial/run.ts';
import type { SavedTrial } from '../trial/store/record.ts';
import type { ProofOptions } from './trials.ts';

/** One round mends every stale step that it reaches. Another is needed only if it ran out of steps or a mend did not hold. */
const MOST_ROUNDS = 3;
const STILL_FAILS = "The mended steps all ran, so the site's data or behaviour is wrong, or else a mend is.";

export interface RepairReport {
  id: string;
  file: string;
  result: 'passes' | 'mended' | 'skipped' | 'not-stale' | 'not-mended';
  reason?: string;
  /** How the eval's last replay failed. */
  failure?: string;
}
type Failure = Pick<RepairReport, 'result' | 'reason' | 'failure'>;

const filled = (playbook: LoadedPlaybook, { vars, task }: ActorInput) =>
  fillPlaybook(playbook, { vars, secrets: Object.keys(task.secrets ?? {}) });

/** A playbook does not read the goal, so its other wordings would prove nothing more. */
const casesToProve = (spec: Spec): Case[] => casesOf(spec).filter(({ paraphrase }) => paraphrase === undefined);

export class Repair {
  /** The mended text of each file, and the text that it had before. */
  drafts: Drafts = new Map();
  readonly originals = new Map<string, string>();
  /** What the model has cost, or null if its price is unknown. */
  usd: number | null = 0;
  private readonly options: ProofOptions;
  private readonly settings: Settings & { model: string };
  private readonly say: (line: string) => void;
  /** The hash of the playbook with which each case last passed. */
  private readonly passedWith = new Map<Case, string>();

  constructor(options: ProofOptions, settings: Repair['settings'], say: Repair['say']) {
    // A bad name or a missing key is refused before any trial.
    describeModel(settings);
    this.options = options;
    this.settings = settings;
    this.say = say;
  }

  async run(specs: Spec[]): Promise<RepairReport[]> {
    const playable = specs.filter((spec) => spec.needs !== 'model' && existsSync(playbookPath(spec)));
    const cases = new Map(playable.map((spec) => [spec, casesToProve(spec)]));
    const hashes = new Map(playable.map((spec) => [spec, loadPlaybook(playbookPath(spec)).hash]));
    const failures = new Map<Spec, Failure | undefined>();
    for (const [spec, own] of cases) failures.set(spec, await this.mendEval(spec, own));
    // A later eval may have changed a file that an earlier one includes.
    for (const [spec, own] of cases) failures.set(spec, failures.get(spec) ?? (await this.prove(spec, own)));

    return specs.map((spec) => {
      const name = { id: spec.id, file: relative('.', spec.file) };
      if (!cases.has(spec)) return { ...name, result: 'skipped' };
      const result = this.load(spec).hash === hashes.get(spec) ? 'passes' : 'mended';
      return { ...name, result, ...failures.get(spec) };
    });
  }

  private load(spec: Spec): LoadedPlaybook {
    return loadPlaybook(playbookPath(spec), this.drafts);
  }

  /** If the eval does not pass in the end, its mends are dropped. */
  private async mendEval(spec: Spec, cases: Case[]): Promise<Failure | undefined> {
    const earlier = this.drafts;
    let failure: Failure | undefined;
    for (const testCase of cases) failure ??= await this.mendCase(spec, testCase);
    failure ??= await this.prove(spec, cases);
    if (failure) this.drafts = earlier;
    return failure;
  }

  private async mendCase(spec: Spec, testCase: Case): Promise<Failure | undefined> {
    for (let round = 0; ; round++) {
      const trial = await this.replay(spec, testCase);
      if (trial.outcome === 'pass') return undefined;
      const failure = failureMessage(trial);
      if (trial.outcome === 'skipped')
        return { result: 'not-mended', reason: 'No check of this eval can judge a playbook.', failure };
      // A `finish` is stale when the site no longer ends as it did, and that is a change of behaviour.
      if (!trial.stale || trial.stale.action === 'finish')
        return { result: 'not-stale', reason: round > 0 ? STILL_FAILS : undefined, failure };
      if (round === MOST_ROUNDS)
        return { result: 'not-mended', reason: `It is still stale after ${MOST_ROUNDS} rounds of mending.`, failure };

      this.say(`${spec.id} is stale at ${describePlace(trial.stale)}. Asking ${this.settings.model}.`);
      const unmended = await this.mendSteps(spec, testCase);
      if (unmended) return { ...unmended, failure };
    }
  }

  /** Runs a trial in which the model helps. Its outcome proves nothing, so only its mends are kept. */
  private async mendSteps(spec: Spec, testCase: Case): Promise<Failure | undefined> {
    const { settings } = this;
    const playbook = this.load(spec);
    const log: RepairLog = { mends: [] };
    const createPlanner: PlannerFactory = (input) =>
      repairPlanner(filled(playbook, input), () => budgetedModelPlanner(settings, input, this.say), log);
    const actor = loopActor({ agent: settings.model, source: 'live' }, createPlanner, settings.vision);
    const { task, usage, summary } = await this.play(testCase, actor);
    if (usage) this.usd = this.usd === null || usage.usd === null ? null : this.usd + usage.usd;
    if (log.refusal)
      return { result: log.refusal.isSiteAtFault ? 'not-stale' : 'not-mended', reason: log.refusal.reason };
    if (log.mends.length === 0) return { result: 'not-mended', reason: `No step was mended. ${summary}` };

    const drafts = withMends(this.drafts, log.mends, task);
    if (typeof drafts === 'string') return { result: 'not-mended', reason: drafts };
    for (const file of drafts.keys()) if (!this.originals.has(file)) this.originals.set(file, readSource(file));
    this.drafts = new Map([...drafts].filter(([file, text]) => text !== this.originals.get(file)));
    return undefined;
  }

  /** Replays each case that has not passed with the playbook as it now is. */
  private async prove(spec: Spec, cases: Case[]): Promise<Failure | undefined> {
    const { hash } = this.load(spec);
    for (const testCase of cases.filter((each) => this.passedWith.get(each) !== hash)) {
      const trial = await this.replay(spec, testCase);
      const reason = 'It passed until a step that it shares with another eval or case was mended.';
      if (trial.outcome !== 'pass') return { result: 'not-mended', reason, failure: failureMessage(trial) };
    }
    return undefined;
  }

  private async replay(spec: Spec, testCase: Case): Promise<SavedTrial> {
    const playbook = this.load(spec);
    const source = playbook.source === 'recorded' ? 'replay' : 'scripted';
    const actor = loopActor({ agent: 'playbook', source }, (input) => playbookPlanner(filled(playbook, input)));
    const trial = await this.play(testCase, actor);
    if (trial.outcome === 'pass') this.passedWith.set(testCase, playbook.hash);
    return trial;
  }

  /** A harness error says nothing about the playbook, so it is thrown. */
  private async play(testCase: Case, actor: Actor): Promise<SavedTrial> {
    const trial = await runTrial(testCase, { ...this.options, actor, settings: { screenshots: false } });
    if (trial.outcome === 'error') throw new HarnessError(failureMessage(trial));
    return trial;
  }
}
