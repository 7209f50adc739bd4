import { fileURLToPath } from 'node:url';
import { loadEvals, test } from 'proofrun';

for (const trial of loadEvals(fileURLToPath(new URL('.', import.meta.url))))
  test(trial.title, trial.details, trial.run);
