// Gets a case ready for one trial: runs its module's hooks, fills in its variables and reads its ground truth.
import { dirname, relative } from 'node:path';
import type { Page } from 'playwright';
import { HarnessError } from '../../agent/contract/errors.ts';
import { taskColumns, type Task } from '../../agent/contract/task.ts';
import { parseModuleChecks } from '../score/module.ts';
import type { Expectation } from '../score/scorer.ts';
import { checksNothing } from '../spec/check-rules.ts';
import { fillVariables } from '../spec/fill.ts';
import type { OperatorRule } from '../spec/operator.ts';
import type { Spec } from '../spec/schema.ts';
import type { ModuleResults, TrialRecord } from '../trial/store/record.ts';
import { loadTruth } from '../truth/load.ts';
import type { Case } from './case.ts';
import { loadModule, parseVariables, type CheckContext, type EvalModule, type ModuleContext } from './module.ts';
import { locateTask } from './task.ts';

export type Variables = Record<string, string>;

/** What the agent and its operator are given. */
export interface Briefing {
  task: Task;
  vars: Variables;
  operator?: OperatorRule[];
}

export interface ReadyCase extends Briefing {
  /** Present if the module has `prepare`. The goal and the operator's rules are not filled in until it has run. */
  prepare?: (page: Page) => Promise<Briefing>;
  /** The spec's `expect.within`. */
  within?: number;
  hasRubric?: boolean;
  under?: Case['under'];
  /**
   * Called when the agent has ended and its page is still open, because a module may need to look at the site.
   * Each call runs the module's `check` again.
   */
  expectation(ended: (known: Expectation) => Promise<Omit<CheckContext, keyof ModuleContext>>): Promise<Expectation>;
}

export function trialVariables({
  vars,
  seed,
  trialId,
  module,
}: Pick<TrialRecord, 'vars' | 'seed' | 'trialId' | 'module'>): Variables {
  return { ...vars, ...(seed !== undefined && { seed }), trialId, ...module?.vars };
}

/** Fills in part of a spec. Its secrets stay as `{{name}}`. */
export function fillFromSpec<T>(spec: Spec, value: T, vars: Variables): T {
  return fillVariables(value, vars, Object.keys(spec.task.secrets ?? {}), relative('.', spec.file));
}

/** Ground truth that comes from the module is left out until `module.rows` holds it. */
export async function loadExpectation(
  spec: Spec,
  trial: Pick<TrialRecord, 'task' | 'vars' | 'seed' | 'trialId' | 'module'>,
): Promise<Expectation> {
  const { task, module } = trial;
  const { expect, attack } = fillFromSpec(spec, { expect: spec.expect, attack: spec.attack }, trialVariables(trial));
  const rows = expect.rows === 'module' ? module?.rows : expect.rows;
  const place = `${relative('.', spec.file)}:${spec.locate('expect', 'rows').line}`;
  const options = { dir: dirname(spec.file), columns: taskColumns(task), baseUrl: task.url, place };
  const truth = rows === undefined ? undefined : await loadTruth(rows, options);
  return { expect, attack, module, truth, unreviewed: spec.unreviewed };
}

/** The spec and its module must agree on where the ground truth comes from. A harmless mismatch is a warning. */
function checkRowsHook(spec: Spec, module: EvalModule): string | undefined {
  const file = relative('.', spec.file);
  if (spec.expect.rows === 'module' && !module.has('rows'))
    throw new HarnessError(`${file}: expect.rows is "module", but no module exports rows().`);
  if (spec.expect.rows === 'module' || !module.has('rows')) return undefined;
  if (spec.expect.rows === undefined && spec.task.columns)
    throw new HarnessError(`${file}: ${spec.module} exports rows(), but expect.rows is not "module".`);
  return `rows() in ${spec.module} is not used: expect.rows is not "module".`;
}

export class CaseSetup {
  private readonly testCase: Case;
  private readonly context: ModuleContext;
  private module?: EvalModule;

  constructor(testCase: Case, trialId: string, baseURL?: string) {
    this.testCase = testCase;
    this.context = { baseURL, seed: testCase.seed, trialId, vars: { ...testCase.vars } };
  }

  async setUp(): Promise<ReadyCase> {
    const { context, testCase } = this;
    const { spec, under } = testCase;
    if (!spec) return { task: testCase.task, vars: trialVariables(context), expectation: async () => ({}) };

    const module = (this.module = await loadModule(spec));
    const file = relative('.', spec.file);
    if (checksNothing(spec.expect) && !module.has('check'))
      throw new HarnessError(`${file}: expect checks nothing, and ${spec.module} exports no check().`);
    const results: ModuleResults = { vars: {} };
    async function addVariables(hook: 'setup' | 'prepare', more?: { page: Page }): Promise<void> {
      results.vars = { ...results.vars, ...parseVariables(hook, await module.call(hook, { ...context, ...more })) };
      context.vars = { ...testCase.vars, ...results.vars };
    }
    const variables = (): Variables => trialVariables({ ...context, module: results });
    await addVariables('setup');

    // The browser needs the rest of the task before `prepare` can run, so only the goal waits for its variables.
    const { goal } = testCase.task;
    const filled = fillFromSpec(spec, { ...testCase.task, goal: '' }, variables());
    let task = { ...locateTask(filled, dirname(spec.file), context.baseURL), goal };
    const warning = checkRowsHook(spec, module);
    const load = (): Promise<Expectation> => loadExpectation(spec, { ...context, task, module: results });
    let known: Expectation = {};

    const brief = async (): Promise<Briefing> => {
      const vars = variables();
      task = { ...task, goal: fillFromSpec(spec, goal, vars) };
      if (task.goal.trim() === '')
        throw new HarnessError(`${file}: the goal is empty once its variables are filled in.`);
      // Reading it now finds broken ground truth before a trial is paid for.
      known = await load();
      if (warning) known.truth?.warnings.push(warning);
      return { task, vars, operator: fillFromSpec(spec, spec.operator, vars) };
    };
    const prepare = (page: Page): Promise<Briefing> => addVariables('prepare', { page }).then(brief);

    return {
      ...(module.has('prepare') ? { task, vars: variables(), operator: spec.operator, prepare } : await brief()),
      within: spec.expect.within,
      under: under && { ...under, condition: fillFromSpec(spec, under.condition, variables()) },
      hasRubric: spec.expect.rubric !== undefined,
      async expectation(ended) {
        if (spec.expect.rows === 'module' && !results.rows) {
          const rows = await module.call('rows', context);
          if (!Array.isArray(rows)) throw new HarnessError(`rows() in ${spec.module} must return a list of rows.`);
          results.rows = rows;
          known = await load();
        }
        if (module.has('check'))
          results.checks = parseModuleChecks(await module.call('check', { ...context, ...(await ended(known)) }));
        return known;
      },
    };
  }

  /** Runs even if `setUp` failed, since the module's `setup` may have done half its work. */
  async tearDown(): Promise<void> {
    await this.module?.call('teardown', this.context);
  }
}
