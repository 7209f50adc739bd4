// Turns settings into who acts in a trial, with the names that its record will carry.
import { existsSync } from 'node:fs';
import { relative } from 'node:path';
import type { Planner } from '../../agent/contract/agent.ts';
import { HarnessError } from '../../agent/contract/errors.ts';
import type { Journal } from '../../agent/contract/events.ts';
import type { Claim } from '../../agent/contract/result.ts';
import type { Task } from '../../agent/contract/task.ts';
import { describeModel, modelPlanner } from '../../agent/planners/index.ts';
import { loadEnvFiles } from '../../agent/planners/keys.ts';
import { playbookPlanner } from '../../agent/planners/playbook.ts';
import type { TrialIdentity } from '../grade/record.ts';
import { fill } from '../spec/fill.ts';
import { loadPlaybook } from '../spec/playbook.ts';
import { withinBudget } from './budget.ts';
import { runCommandAgent, runFunctionAgent, type AgentRun } from './external.ts';
import { ownPlanner } from './own-planner.ts';
import type { Settings } from './settings.ts';

export type ActorIdentity = Pick<TrialIdentity, 'agent' | 'source' | 'model' | 'endpoint' | 'promptHash' | 'settings'>;

interface PlannerInput {
  task: Task;
  vars: Record<string, string>;
  journal: Journal;
  runDir: string;
}

export type Actor = { identity: ActorIdentity } & (
  | { planner(input: PlannerInput): Planner }
  /** An agent with its own loop. A command gets a browser of its own. */
  | { run(input: AgentRun): Promise<Claim>; isCommand: boolean }
);

function modelActor(model: string, { label, effort, instructions, budget }: Settings): Actor {
  loadEnvFiles();
  const { priced, ...described } = describeModel({ model, effort, instructions });
  const settings = { ...(effort && { effort }), ...(instructions && { instructions }) };
  return {
    identity: {
      ...described,
      agent: label ?? [described.model, effort].filter(Boolean).join(' '),
      source: 'live',
      settings,
    },
    planner({ task, journal, runDir }) {
      if (!priced && (budget ?? task.limits?.usd) !== undefined)
        throw new HarnessError(
          `The price of ${described.model} is unknown, so ${budget ? "the run's budget" : 'limits.usd'} cannot be held. Give its price in PROOFRUN_PRICES, or remove the limit.`,
        );
      const onRetry = (message: string): void => journal.emit({ type: 'problem', severity: 'recovering', message });
      const planner = modelPlanner({ model, effort, instructions }, task, onRetry);
      return budget === undefined ? planner : withinBudget(planner, budget, runDir);
    },
  };
}

function playbookActor(file: string | undefined, label = 'playbook'): Actor {
  if (file === undefined || !existsSync(file)) {
    const missing = file === undefined ? 'no playbook' : `no playbook at ${relative('.', file)}`;
    throw new HarnessError(
      `Nobody can act: there is no model and ${missing}. Set PROOFRUN_MODEL (such as anthropic:claude-sonnet-5-6) or PROOFRUN_AGENT, or write a playbook.`,
    );
  }
  const playbook = loadPlaybook(file);
  return {
    identity: { agent: label, source: playbook.source === 'recorded' ? 'replay' : 'scripted' },
    planner: ({ task, vars }) =>
      playbookPlanner(fill(playbook, vars, Object.keys(task.secrets ?? {}), relative('.', file))),
  };
}

/** True when, with these settings, only a playbook could act. */
export function usesPlaybook({ model, agent, planner }: Settings): boolean {
  return !model && !agent && !planner;
}

function actorFor(settings: Settings, playbook?: string): Actor {
  const { model, agent, planner } = settings;
  if (model) return modelActor(model, settings);
  const identity = fallbackIdentity(settings);
  if (planner) return { identity, planner: ({ task }) => ownPlanner(() => planner(structuredClone(task))) };
  if (typeof agent === 'string') return { identity, isCommand: true, run: (input) => runCommandAgent(agent, input) };
  if (agent) return { identity, isCommand: false, run: (input) => runFunctionAgent(agent, input) };
  return playbookActor(playbook, settings.label);
}

/** Who was meant to act, as far as the settings alone can say. */
export function fallbackIdentity({ label, model, effort, agent, planner }: Settings): ActorIdentity {
  if (model) return { agent: label ?? [model, effort].filter(Boolean).join(' '), source: 'live' };
  if (agent) return { agent: label ?? (typeof agent === 'string' ? agent : agent.name || 'agent'), source: 'external' };
  if (planner) return { agent: label ?? (planner.name || 'planner'), source: 'external' };
  return { agent: label ?? 'playbook', source: 'scripted' };
}

export function checkRequired({ require }: Settings, { source }: ActorIdentity): void {
  if (require && source !== require)
    throw new HarnessError(
      `PROOFRUN_REQUIRE is ${require}, but this trial would be ${source}. Set ${require === 'live' ? 'PROOFRUN_MODEL' : 'PROOFRUN_AGENT'}.`,
    );
}

/** `playbook` is the file that acts when the settings name nobody. */
export function chooseActor(settings: Settings, playbook?: string): Actor {
  checkRequired(settings, fallbackIdentity(settings));
  return actorFor(settings, playbook);
}
