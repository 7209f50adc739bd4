// `proofrun save`: keep a finished trial as an eval.
import { saveAsEval } from '../run/save-eval.ts';

export function save(trial: string, spec: string): 0 {
  for (const file of saveAsEval(trial, spec)) console.log(`Wrote ${file}`);
  console.log(`\nWhat it expects is the agent's own answer. Check it, then delete "unreviewed" from ${spec}.`);
  return 0;
}
