import { join } from 'node:path';
import { loadEvals, test } from 'proofrun';
import { EVALS } from './shop.mjs';

const folder = process.env.SHOP_EVALS ?? join(import.meta.dirname, 'evals');
for (const name of EVALS)
  for (const trial of loadEvals(join(folder, `${name}.yaml`))) test(trial.title, trial.details, trial.run);
