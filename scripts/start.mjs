// `npm start`: sets up, then runs the correctness evals. The reporter prints where the report is.
import { playwright, setUp } from './setup.mjs';

await setUp();
process.exit(playwright(['test', '--project=correctness', ...process.argv.slice(2)]) ? 0 : 1);
