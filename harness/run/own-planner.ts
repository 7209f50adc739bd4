// A user's planner, held to the contract that ours keep by themselves.
import { ACTION_SCHEMAS } from '../../agent/contract/action.ts';
import type { Plan, Planner } from '../../agent/contract/agent.ts';
import { messageOf } from '../../agent/contract/errors.ts';
import { validate } from '../../agent/contract/validate.ts';
import { Halt, untilAborted } from '../control/halt.ts';

function checked(plan: Plan): Plan {
  if ('invalid' in plan) return plan;
  const { usage } = plan;
  const name = (plan.action as Partial<typeof plan.action> | undefined)?.action;
  if (name === undefined || !Object.hasOwn(ACTION_SCHEMAS, name))
    return {
      usage,
      invalid: `Return { action: { action: NAME, … } }, with one of: ${Object.keys(ACTION_SCHEMAS).join(', ')}.`,
    };
  const result = validate(ACTION_SCHEMAS[name], plan.action);
  if (!('problems' in result)) return plan;
  return {
    usage,
    invalid: result.problems.map(({ path, message }) => `${[name, ...path].join('.')}: ${message}`).join('\n'),
  };
}

export function ownPlanner(create: () => Planner): Planner {
  let planner: Planner | undefined;
  return {
    async next(turn, signal) {
      try {
        planner ??= create();
        return checked(await untilAborted(Promise.resolve(planner.next(turn, signal)), signal));
      } catch (error) {
        signal.throwIfAborted();
        throw new Halt('failed', 'crashed', `The planner threw: ${messageOf(error)}`);
      }
    },
  };
}
