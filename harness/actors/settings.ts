// Who acts, and how. Each setting is a Playwright option, a variable and a flag; an option or a flag beats its variable.
import type { Planner } from '../../agent/contract/agent.ts';
import { HarnessError } from '../../agent/contract/errors.ts';
import { VISIONS, type Vision } from '../../agent/contract/observation.ts';
import type { Task } from '../../agent/contract/task.ts';
import type { Agent } from './external.ts';

export interface Settings {
  /** `PROVIDER:ID`, such as `anthropic:claude-sonnet-5-6`. Variable: PROOFRUN_MODEL. */
  model?: string;
  /** Your own agent: a command (variable: PROOFRUN_AGENT), or a function that is given a page. */
  agent?: string | Agent;
  /** Your own planner, in Proofrun's loop. Called once for each trial. */
  planner?: (task: Task) => Planner;
  /** The agent's name in reports. */
  label?: string;
  /** The model's reasoning effort, in the provider's own words. */
  effort?: string;
  /** Added to the system prompt. */
  instructions?: string;
  /** When the model is shown pictures. The default is `ask`, and `off` for openai-chat. Variable: PROOFRUN_VISION. */
  vision?: Vision;
  /** The model that judges `expect.rubric`, as `PROVIDER:ID`. Variable: PROOFRUN_JUDGE. */
  judge?: string;
  /** Save a playbook from each trial that passes. Variable: PROOFRUN_RECORD. */
  record?: boolean;
  /** Any other source is an error. Variable: PROOFRUN_REQUIRE. */
  require?: 'live' | 'external';
  /** US dollars for the whole run. Variable: PROOFRUN_BUDGET. */
  budget?: number;
  /** False leaves out the picture of each step. */
  screenshots?: boolean;
  /** Sends the test's own context through the proxy that enforces `allow`. Evals from YAML do not need this. */
  guardNetwork?: boolean;
}

const KEYS = Object.keys({
  model: 0,
  agent: 0,
  planner: 0,
  label: 0,
  effort: 0,
  instructions: 0,
  vision: 0,
  judge: 0,
  record: 0,
  require: 0,
  budget: 0,
  screenshots: 0,
  guardNetwork: 0,
} satisfies Record<keyof Settings, 0>);

export function switchedOn(variable: string): boolean {
  const value = process.env[variable] ?? '';
  if (!/^(|0|1|true|false)$/i.test(value)) throw new HarnessError(`${variable} is "${value}". Use 1 or 0.`);
  return /^(1|true)$/i.test(value);
}

export function trialCount(value: string | number | undefined, name: string): number | undefined {
  if (value === undefined || value === '') return undefined;
  const count = Number(value);
  if (Number.isInteger(count) && count >= 1 && count <= 100_000) return count;
  throw new HarnessError(`${name} is "${value}". Give a whole number from 1 to 100000.`);
}

export function requiredSource(given = process.env.PROOFRUN_REQUIRE || undefined): Settings['require'] {
  if (given === undefined || given === 'live' || given === 'external') return given;
  throw new HarnessError(`PROOFRUN_REQUIRE (the setting "require") is "${given}". Use live or external.`);
}

export function chosenVision(given = process.env.PROOFRUN_VISION || undefined): Vision | undefined {
  const vision = VISIONS.find((each) => each === given);
  if (vision === given) return vision;
  throw new HarnessError(`PROOFRUN_VISION (the setting "vision") is "${given}". Use ask, always or off.`);
}

export function chosenJudge(given?: string): string | undefined {
  return given || process.env.PROOFRUN_JUDGE || undefined;
}

export function resolveSettings(given: Settings = {}): Settings {
  const { env } = process;
  const unknown = Object.keys(given).find((key) => !KEYS.includes(key));
  if (unknown === 'trials')
    throw new HarnessError(
      'Trials are counted as tests load. Use loadEvals(path, { trials }), PROOFRUN_TRIALS or --repeat-each.',
    );
  if (unknown) throw new HarnessError(`The proofrun option has no setting "${unknown}". It takes ${KEYS.join(', ')}.`);

  const chosen = given.model || given.agent || given.planner;
  const who = chosen ? given : { model: env.PROOFRUN_MODEL || undefined, agent: env.PROOFRUN_AGENT || undefined };
  const named = (['model', 'agent', 'planner'] as const).filter((key) => (who as Settings)[key]);
  if (named.length > 1) {
    const names = named.map((key) => (chosen ? key : `PROOFRUN_${key.toUpperCase()}`));
    throw new HarnessError(
      `${names.join(' and ')} are both set, and only one can act. Use Playwright projects to compare them.`,
    );
  }

  const budget = given.budget ?? (env.PROOFRUN_BUDGET || undefined);
  if (budget !== undefined && !(Number(budget) > 0))
    throw new HarnessError(
      `PROOFRUN_BUDGET (the setting "budget") is "${budget}". Give US dollars, such as 5 or 0.50.`,
    );

  return {
    ...given,
    model: who.model,
    agent: who.agent,
    vision: chosenVision(given.vision),
    judge: chosenJudge(given.judge),
    require: requiredSource(given.require),
    record: given.record ?? switchedOn('PROOFRUN_RECORD'),
    budget: budget === undefined ? undefined : Number(budget),
  };
}
