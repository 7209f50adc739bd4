// Saves a trial as an eval under a name that the user typed.
import { join } from 'node:path';
import { HarnessError } from '../../agent/contract/errors.ts';
import type { Settings } from '../actors/settings.ts';
import { saveAsEval } from '../playbooks/save-eval.ts';
import type { Kept } from './api.ts';

/** `agent` is the command that acts in this viewer, if there is one. It leaves no playbook, so it must act again. */
export function keepAsEval(trialDir: string, name: string, agent: Settings['agent']): Kept {
  if (!/^\w[\w-]{0,59}$/.test(name)) throw new HarnessError('Name the eval with up to 60 letters, digits and dashes.');
  const file = join('evals', `${name}.eval.yaml`);
  const flag = typeof agent === 'string' ? ` --agent '${agent.replaceAll("'", "'\\''")}'` : '';
  return { files: saveAsEval(trialDir, file), command: `npx proofrun run ${file}${flag}` };
}
