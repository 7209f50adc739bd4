// `npm test`: sets up, then runs the product's tests, the bundled evals, and the proof that each eval can fail.
import { node, playwright, setUp } from './setup.mjs';

await setUp();
// The tests judge the product, so a model or an agent that is set for other work must not act in them.
for (const name of Object.keys(process.env)) if (/^PROOFRUN_(?!BROWSER$)/.test(name)) delete process.env[name];

const parts = {
  "The product's tests": () => playwright(['test', '-c', 'tests']),
  'The bundled evals': () => playwright(['test']),
  'proofrun check': () => node(['dist/harness/cli/main.js', 'check']),
};
// It stops at the first part that fails, so that the cause is the last thing in the log.
for (const [name, run] of Object.entries(parts)) {
  console.log(`\n== ${name}`);
  const started = Date.now();
  const passed = run();
  console.log(`${passed ? 'Passed' : 'FAILED'}: ${name} (${Math.round((Date.now() - started) / 1000)} s)`);
  if (!passed) process.exit(1);
}
