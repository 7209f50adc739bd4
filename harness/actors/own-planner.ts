// Wraps a user's planner: its actions are validated, and an exception ends the trial as the agent's crash.
import { ACTIONS, findDefinition } from '../../agent/actions/index.ts';
import type { Plan, Planner } from '../../agent/contract/agent.ts';
import { errorMessage } from '../../agent/contract/errors.ts';
import { validate } from '../../agent/contract/validate.ts';
import { Halt, untilAborted } from '../control/halt.ts';
import { readUsage } from './usage.ts';

function validated(plan: Plan): Plan {
  if ('invalid' in plan) return plan;
  const { usage, action } = plan;
  const definition = findDefinition((action as Partial<typeof action> | undefined)?.action);
  if (!definition) {
    const names = ACTIONS.map(({ name }) => name).join(', ');
    return { usage, invalid: `Return { action: { action: NAME, … } }, with one of: ${names}.` };
  }
  const result = validate(definition.schema, action);
  if (!('problems' in result)) return plan;
  const lines = result.problems.map(({ path, message }) => `${[definition.name, ...path].join('.')}: ${message}`);
  return { usage, invalid: lines.join('\n') };
}

function withReadUsage(plan: Plan): Plan {
  if (!plan.usage) return plan;
  const { usage, problem } = readUsage(plan.usage);
  return { ...plan, usage, ...(problem && { warnings: [...(plan.warnings ?? []), problem] }) };
}

export function ownPlanner(create: () => Planner): Planner {
  let planner: Planner | undefined;
  return {
    async next(turn, signal) {
      let plan: Plan;
      try {
        planner ??= create();
        plan = validated(await untilAborted(Promise.resolve(planner.next(turn, signal)), signal));
      } catch (error) {
        signal.throwIfAborted();
        throw new Halt('failed', 'crashed', `The planner threw: ${errorMessage(error)}`);
      }
      return withReadUsage(plan);
    },
  };
}
