// Fits a loaded playbook to one trial: fills in its variables, and leaves out the steps whose `if` does not hold.
import { relative } from 'node:path';
import { HarnessError } from '../../agent/contract/errors.ts';
import type { Playbook, ReplayStep } from '../../agent/contract/playbook.ts';
import { describePlace, type Place } from '../../agent/contract/stale.ts';
import { fillVariables } from './fill.ts';
import { includeTrail, type LoadedPlaybook, type LoadedStep, type Scope } from './playbook.ts';

const FALSE = /^(false|no|0)?$/i;

/** Secrets stay as `{{name}}`, for the browser to fill in. */
interface Variables {
  vars: Record<string, string>;
  secrets: string[];
}

function fill<T>(value: T, { vars, secrets }: Variables, place: Place, scopes: Scope[]): T {
  try {
    return fillVariables(value, vars, secrets, describePlace(place));
  } catch (error) {
    throw error instanceof HarnessError ? new HarnessError(error.message + includeTrail(scopes)) : error;
  }
}

/** Returns the variables in force at a step, or undefined if an `if` on the way to it does not hold. */
function variablesAt(step: LoadedStep, trial: Variables): Variables | undefined {
  const levels: Scope[] = [...step.scopes, step];
  let variables = trial;
  for (const [depth, level] of levels.entries()) {
    const outer = step.scopes.slice(0, depth);
    if (FALSE.test(fill(level.if ?? 'true', variables, level.place, outer).trim())) return undefined;
    const given = fill(level.with ?? {}, variables, level.place, outer);
    const secrets = variables.secrets.filter((name) => !Object.hasOwn(given, name));
    variables = { vars: { ...variables.vars, ...given }, secrets };
  }
  return variables;
}

export function fillPlaybook(playbook: LoadedPlaybook, trial: Variables): Playbook<ReplayStep> {
  const steps: ReplayStep[] = [];
  for (const step of playbook.steps) {
    const { written, place, path, scopes } = step;
    const variables = variablesAt(step, trial);
    if (!variables) continue;
    const origin = { written, place, path, vars: variables.vars, includedFrom: scopes.map((scope) => scope.place) };
    steps.push({ ...fill(written, variables, place, scopes), origin });
    if (written.action === 'finish') break;
  }
  const dismiss = fillVariables(playbook.dismiss, trial.vars, trial.secrets, relative('.', playbook.file));
  return { version: playbook.version, source: playbook.source, dismiss, steps };
}
