import { loadEvals, test } from 'proofrun';

for (const trial of loadEvals(new URL('.', import.meta.url))) test(trial.title, trial.details, trial.run);
