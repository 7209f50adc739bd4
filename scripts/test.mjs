// `npm test` and `npm run test:slow`: each sets up, then runs its parts.
import { node, playwright, setUp } from './setup.mjs';

await setUp();
// The tests judge the product, so a model or an agent that is set for other work must not act in them.
for (const name of Object.keys(process.env)) if (/^PROOFRUN_(?!BROWSER$)/.test(name)) delete process.env[name];

const usual = {
  "The product's tests": () => playwright(['test', '-c', 'tests', '--project', 'quick', 'browser']),
  'The bundled evals': () => playwright(['test']),
};
const slow = {
  'The slow tests': () => playwright(['test', '-c', 'tests', '--project', 'slow']),
  'proofrun check': () => node(['dist/harness/cli/main.js', 'check', 'evals', 'adversarial']),
};
// It stops at the first part that fails, so that the cause is the last thing in the log.
for (const [name, run] of Object.entries(process.argv.includes('--slow') ? slow : usual)) {
  console.log(`\n== ${name}`);
  const started = Date.now();
  const passed = run();
  console.log(`${passed ? 'Passed' : 'FAILED'}: ${name} (${Math.round((Date.now() - started) / 1000)} s)`);
  if (!passed) process.exit(1);
}
