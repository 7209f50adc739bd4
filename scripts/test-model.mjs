// Lets a real local model drive a one-page eval. It fails if a trial leaves no valid record, or if no action ran.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, openSync, readFileSync, renameSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { sharedBrowser } from '#harness/run/browsers';
import { runSpecTrial } from '#harness/run/spec-trial';
import { readTrial } from '#harness/run/store';
import { loadSpec } from '#harness/spec/load';

const REPOSITORY = 'HuggingFaceTB/SmolLM2-360M-Instruct';
const root = fileURLToPath(new URL('..', import.meta.url));
const local = join(root, 'tests/models/local');
const cache = join(root, '.cache/models');
const text = { type: 'string' };
const { values: options } = parseArgs({
  options: { server: text, model: text, gguf: text, trials: { ...text, default: '10' } },
});

function convertedModel() {
  const folder = join(cache, basename(REPOSITORY));
  const file = `${folder}-Q8_0.gguf`;
  if (existsSync(file)) return file;
  console.log(`Downloading and converting ${REPOSITORY} (720 MB) into ${cache}`);
  const python = join(cache, 'venv', process.platform === 'win32' ? 'Scripts' : 'bin', 'python');
  const run = (command, ...args) => execFileSync(command, args, { stdio: 'inherit' });
  if (!existsSync(python)) run('python3', '-m', 'venv', join(cache, 'venv'));
  run(python, '-m', 'pip', 'install', '--quiet', 'gguf', 'huggingface_hub');
  run(python, join(local, 'convert.py'), REPOSITORY, folder, `${file}.part`);
  renameSync(`${file}.part`, file);
  return file;
}

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

async function startLlama() {
  try {
    execFileSync('llama-server', ['--version'], { stdio: 'ignore' });
  } catch {
    throw new Error("llama-server is not on PATH. Install conda-forge's llama.cpp, or pass --server URL --model ID.");
  }
  mkdirSync(cache, { recursive: true });
  const file = options.gguf ?? convertedModel();
  const probe = createServer();
  const port = await listen(probe);
  await once(probe.close(), 'close');
  const log = join(cache, 'llama-server.log');
  const output = openSync(log, 'w');
  const template = options.gguf ? [] : ['--chat-template-file', join(local, 'tools.jinja')];
  const flags = `--host 127.0.0.1 --port ${port} --jinja -c 8192 -np 1 -n 120 --reasoning-budget 0`.split(' ');
  const child = spawn('llama-server', ['-m', file, ...flags, ...template], { stdio: ['ignore', output, output] });
  process.on('exit', () => child.kill());
  const ready = () =>
    fetch(`http://127.0.0.1:${port}/health`).then(
      ({ ok }) => ok,
      () => false,
    );
  for (let tries = 0; !(await ready()); tries++) {
    if (child.exitCode !== null || tries > 600) throw new Error(`llama-server did not start. See ${log}.`);
    await sleep(500);
  }
  return { server: `http://127.0.0.1:${port}/v1`, model: basename(file, '.gguf') };
}

async function runTrials(model, trials) {
  const page = readFileSync(join(local, 'library.html'));
  const site = createServer((_, response) => response.setHeader('content-type', 'text/html').end(page));
  const baseURL = `http://127.0.0.1:${await listen(site)}`;
  const spec = loadSpec(join(local, 'library.yaml'));
  const runDir = join(cache, 'runs', new Date().toISOString().replace(/\W/g, '-'));
  const settings = { model: `openai-chat:${model}`, screenshots: false };
  const browsers = sharedBrowser();
  const records = [];
  for (let trial = 1; trial <= trials; trial++) {
    const { dir } = await runSpecTrial({ spec, trial, planned: trials, runDir, baseURL, settings, browsers });
    const record = readTrial(dir);
    const route = record.steps.map(({ description, failed }) => `${description || 'no action'}${failed ? ' ✗' : ''}`);
    console.log(`${trial}. ${record.outcome}, ${record.error ?? record.status}: ${route.join(' → ')}`);
    records.push(record);
  }
  await browsers.close();
  console.log(`Records: ${runDir}`);
  return records;
}

async function main() {
  const trials = Number(options.trials);
  if (!Number.isInteger(trials) || trials < 1) throw new Error('--trials takes a whole number from 1.');
  if (Boolean(options.server) !== Boolean(options.model)) throw new Error('--server and --model go together.');
  const { server, model } = options.server ? options : await startLlama();
  process.env.OPENAI_BASE_URL = server;
  const records = await runTrials(model, trials);
  const count = (test) => records.filter(test).length;
  const errors = count(({ outcome }) => outcome !== 'pass' && outcome !== 'fail');
  const isAction = ({ step, failed, description }) => step > 0 && !failed && !/^finish/i.test(description);
  const acted = count(({ steps }) => steps.some(isAction));
  console.log(
    `${String(model)}: ${count(({ outcome }) => outcome === 'pass')} of ${trials} passed; ${acted} executed an action; ` +
      `false successes: ${count(({ falseSuccess }) => falseSuccess)}; harness errors: ${errors}.`,
  );
  if (acted === 0) console.log('No trial executed an action, so this path is unproven.');
  return errors === 0 && acted > 0 ? 0 : 1;
}

for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(2));
process.exit(
  await main().catch((error) => {
    console.error(error.message);
    return 2;
  }),
);
