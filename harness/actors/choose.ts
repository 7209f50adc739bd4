// Chooses a trial's actor from the settings.
import { existsSync } from 'node:fs';
import { relative } from 'node:path';
import type { Planner } from '../../agent/contract/agent.ts';
import { HarnessError } from '../../agent/contract/errors.ts';
import { loadEnvFiles } from '../../agent/model/keys.ts';
import { describeModel, modelPlanner } from '../../agent/planners/index.ts';
import { playbookPlanner } from '../../agent/planners/playbook.ts';
import { fillPlaybook } from '../spec/fill-playbook.ts';
import { loadPlaybook } from '../spec/playbook.ts';
import type { Actor, ActorIdentity, ActorInput } from './actor.ts';
import { withinBudget } from './budget.ts';
import { runExternalAgent, type Agent } from './external.ts';
import { loopActor, type PlannerFactory } from './loop.ts';
import { ownPlanner } from './own-planner.ts';
import type { Settings } from './settings.ts';
import { agentVersion, modelVersion } from './version.ts';

/** Throws if a limit on cost is set that cannot be held, because the model's price is unknown. */
export function budgetedModelPlanner(
  { model, effort, instructions, vision, budget }: Settings & { model: string },
  { task, runDir }: ActorInput,
  onRetry: (message: string) => void,
): Planner {
  const { priced, model: name } = describeModel({ model });
  if (!priced && (budget ?? task.limits?.usd) !== undefined)
    throw new HarnessError(
      `The price of ${name} is unknown, so ${budget ? "the run's budget" : 'limits.usd'} cannot be held. Give its price in PROOFRUN_PRICES, or remove the limit.`,
    );
  return withinBudget(modelPlanner({ model, effort, instructions, vision }, task, onRetry), budget, runDir);
}

function modelActor(model: string, given: Settings): Actor {
  loadEnvFiles();
  const { label, effort, instructions, vision } = given;
  const { priced: _, ...described } = describeModel({ model, effort, instructions, vision });
  const agent = label ?? [described.model, effort].filter(Boolean).join(' ');
  const settings = { ...(effort && { effort }), ...(instructions && { instructions }), ...(vision && { vision }) };
  const identity = { ...described, ...modelVersion(described, effort), agent, source: 'live', settings } as const;
  const createPlanner: PlannerFactory = (input) => {
    const onRetry = (message: string): void => input.journal.emit({ type: 'problem', severity: 'recovering', message });
    return budgetedModelPlanner({ ...given, model }, input, onRetry);
  };
  return loopActor(identity, createPlanner, vision);
}

/** Loads the playbook at once. Its variables are filled in for each trial. */
export function playbookReplay(file: string): { source: ActorIdentity['source']; createPlanner: PlannerFactory } {
  const playbook = loadPlaybook(file);
  return {
    source: playbook.source === 'recorded' ? 'replay' : 'scripted',
    createPlanner: ({ task, vars }) =>
      playbookPlanner(fillPlaybook(playbook, { vars, secrets: Object.keys(task.secrets ?? {}) })),
  };
}

function playbookActor(file: string | undefined, identity: ActorIdentity): Actor {
  if (file === undefined || !existsSync(file)) {
    const missing = file === undefined ? 'no playbook' : `no playbook at ${relative('.', file)}`;
    throw new HarnessError(
      `Nobody can act: there is no model and ${missing}. Set PROOFRUN_MODEL (such as anthropic:claude-sonnet-5-6) or PROOFRUN_AGENT, or write a playbook.`,
    );
  }
  const { source, createPlanner } = playbookReplay(file);
  return loopActor({ ...identity, source }, createPlanner);
}

function externalActor(agent: string | Agent, identity: ActorIdentity, { budget, vision }: Settings): Actor {
  return {
    identity,
    capabilities: { ownLoop: true },
    needsOwnBrowser: typeof agent === 'string',
    act: (input) => runExternalAgent(agent, input, { budget, vision }),
  };
}

/** True if the settings name no model, agent or planner, which leaves the playbook to act. */
export function usesPlaybook({ model, agent, planner }: Settings): boolean {
  return !model && !agent && !planner;
}

/** The name and source of the actor that the settings ask for. It is known even if that actor cannot be loaded. */
export function actorIdentity({ label, model, effort, agent, planner }: Settings): ActorIdentity {
  if (model) return { agent: label ?? [model, effort].filter(Boolean).join(' '), source: 'live' };
  if (agent) return { agent: label ?? (typeof agent === 'string' ? agent : agent.name || 'agent'), source: 'external' };
  if (planner) return { agent: label ?? (planner.name || 'planner'), source: 'external' };
  return { agent: label ?? 'playbook', source: 'scripted' };
}

export function checkRequiredSource(settings: Settings): void {
  const { require } = settings;
  const { source } = actorIdentity(settings);
  if (require && source !== require)
    throw new HarnessError(
      `PROOFRUN_REQUIRE is ${require}, but this trial would be ${source}. Set ${require === 'live' ? 'PROOFRUN_MODEL' : 'PROOFRUN_AGENT'}.`,
    );
}

/** `playbook` is the file that acts if the settings name nobody. */
export function chooseActor(settings: Settings, playbook?: string): Actor {
  checkRequiredSource(settings);
  const { model, agent, planner, budget } = settings;
  if (model) return modelActor(model, settings);
  const identity = { ...actorIdentity(settings), ...agentVersion(settings) };
  if (agent) return externalActor(agent, identity, settings);
  if (!planner) return playbookActor(playbook, identity);
  const createPlanner: PlannerFactory = ({ task, runDir }) => {
    const checked = ownPlanner(() => planner(structuredClone(task)));
    return withinBudget(checked, budget, runDir);
  };
  return loopActor(identity, createPlanner, settings.vision);
}
