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
const results = Object.entries(parts).map(([name, run]) => {
  console.log(`\n== ${name}`);
  const started = Date.now();
  return { name, passed: run(), seconds: Math.round((Date.now() - started) / 1000) };
});
console.log();
for (const { name, passed, seconds } of results) console.log(`${passed ? 'Passed' : 'FAILED'}: ${name} (${seconds} s)`);
process.exit(results.every(({ passed }) => passed) ? 0 : 1);
