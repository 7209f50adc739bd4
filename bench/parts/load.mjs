// Starting up: what `proofrun --help` and reading specs load, and how long 500 specs take.
import assert from 'node:assert/strict';
import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { loadSpecs } from '#harness/spec/load';
import { below, beside, figure, inTurn } from '../figures.mjs';
import { PROOFRUN, ROOT, runProgram } from '../programs.mjs';

const SPECS = 500;
const HEAVY = /node_modules\/(@anthropic-ai|openai|@playwright|playwright(-core)?)\//;

/** V8's coverage lists every script that ran, however it was loaded. */
async function heavyScripts(args, scratch) {
  const dir = mkdtempSync(join(scratch, 'coverage-'));
  await runProgram(args, { NODE_V8_COVERAGE: dir }).done;
  const urls = readdirSync(dir).flatMap((file) =>
    JSON.parse(readFileSync(join(dir, file))).result.map(({ url }) => url),
  );
  assert(
    urls.some((url) => url.includes('node_modules/')),
    'The coverage lists no dependency at all.',
  );
  return figure('files', urls.filter((url) => HEAVY.test(url)).length);
}

/** The bundled specs, copied round and round. */
function writeSpecs(dir) {
  const bundled = loadSpecs([join(ROOT, 'evals'), join(ROOT, 'adversarial')]);
  return Array.from({ length: SPECS }, (_, at) => {
    const file = join(dir, `spec-${at}.eval.yaml`);
    writeFileSync(file, readFileSync(bundled[at % bundled.length].file, 'utf8').replace(/^id:.*/m, ''));
    return file;
  });
}

export async function* measureLoad({ scratch }) {
  const dir = mkdtempSync(join(scratch, 'specs-'));
  const files = writeSpecs(dir);
  const help = [PROOFRUN, '--help'];
  const loading = ['-e', "import('#harness/spec/load').then(({ loadSpecs }) => loadSpecs([process.argv[1]]))", dir];
  yield below('SDK and browser code in `--help`', await heavyScripts(help, scratch), 1);
  yield below('SDK and browser code in loading specs', await heavyScripts(loading, scratch), 1);

  const times = await inTurn(
    {
      help: () => runProgram(help).done,
      node: () => runProgram(['-e', '']).done,
      specs: () => assert.equal(loadSpecs([dir]).length, SPECS),
      yaml: () => files.map((file) => parse(readFileSync(file, 'utf8'))),
    },
    { rounds: 7 },
  );
  yield beside('`proofrun --help`', times.help, 'bare Node', times.node);
  yield beside(`Load ${SPECS} specs`, times.specs, 'parsing the YAML', times.yaml, { atMost: 3 });
}
