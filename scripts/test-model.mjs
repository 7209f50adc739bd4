// Lets a real local model drive a one-page eval. It fails if a trial leaves no valid record, or if no action ran.
// It then sends pictures to a real server, and fails unless the model names their colours.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, openSync, readFileSync, renameSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { PNG } from 'pngjs';
import { textPart } from '#agent/contract/part';
import { ModelClient } from '#agent/model/client';
import { sharedBrowser } from '#harness/stage/process/browsers';
import { caseForTrial, casesOf } from '#harness/cases/case';
import { runTrial } from '#harness/trial/run';
import { readTrial } from '#harness/trial/store/trial-files';
import { loadSpec } from '#harness/spec/load';

const TEXT_MODEL = 'HuggingFaceTB/SmolLM2-360M-Instruct';
const PICTURE_MODEL = 'HuggingFaceTB/SmolVLM-256M-Instruct';
const root = fileURLToPath(new URL('..', import.meta.url));
const local = join(root, 'tests/models/local');
const cache = join(root, '.cache/models');
const text = { type: 'string' };
const { values: options } = parseArgs({
  options: { server: text, model: text, gguf: text, trials: { ...text, default: '10' } },
});

function convertedModel(repository) {
  const folder = join(cache, basename(repository));
  const file = `${folder}-Q8_0.gguf`;
  if (existsSync(file)) return file;
  console.log(`Downloading and converting ${repository} (under 1 GB) into ${cache}`);
  const python = join(cache, 'venv', process.platform === 'win32' ? 'Scripts' : 'bin', 'python');
  const run = (command, ...args) => execFileSync(command, args, { stdio: 'inherit' });
  if (!existsSync(python)) run('python3', '-m', 'venv', join(cache, 'venv'));
  run(python, '-m', 'pip', 'install', '--quiet', 'gguf', 'huggingface_hub');
  run(python, join(local, 'convert.py'), repository, folder, `${file}.part`);
  renameSync(`${file}.part`, file);
  return file;
}

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

function checkLlama() {
  try {
    execFileSync('llama-server', ['--version'], { stdio: 'ignore' });
  } catch {
    throw new Error("llama-server is not on PATH. Install conda-forge's llama.cpp, or pass --server URL --model ID.");
  }
  mkdirSync(cache, { recursive: true });
}

async function startLlama(file, extraFlags) {
  const probe = createServer();
  const port = await listen(probe);
  await once(probe.close(), 'close');
  const log = join(cache, `${basename(file, '.gguf')}.log`);
  const output = openSync(log, 'w');
  const flags = `--host 127.0.0.1 --port ${port} --jinja -c 8192 -np 1 -n 120 --reasoning-budget 0`.split(' ');
  const child = spawn('llama-server', ['-m', file, ...flags, ...extraFlags], { stdio: ['ignore', output, output] });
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

function startTextModel() {
  checkLlama();
  if (options.gguf) return startLlama(options.gguf, []);
  return startLlama(convertedModel(TEXT_MODEL), ['--chat-template-file', join(local, 'tools.jinja')]);
}

function startPictureModel() {
  const encoder = join(cache, basename(PICTURE_MODEL), 'mmproj.gguf');
  const flags = ['--mmproj', encoder, '--chat-template-file', join(local, 'pictures.jinja'), '--temp', '0'];
  return startLlama(convertedModel(PICTURE_MODEL), flags);
}

function plainPicture(rgba) {
  const png = new PNG({ width: 128, height: 128 });
  png.data.fill(Buffer.from(rgba, 'hex'));
  const base64 = PNG.sync.write(png).toString('base64');
  return { type: 'picture', mediaType: 'image/png', base64, width: png.width, height: png.height };
}

/** Sends one picture in a first message and one in a tool's result. Returns true if the model named both colours. */
async function seesPictures({ server, model }) {
  process.env.OPENAI_BASE_URL = server;
  const client = new ModelClient({ model: `openai-chat:${model}` });
  const question = textPart('What colour is the picture?');
  const look = { id: 'call_1', type: 'function', function: { name: 'look', arguments: '{}' } };
  const conversations = {
    red: [{ role: 'user', parts: [plainPicture('ff0000ff'), question] }],
    blue: [
      { role: 'user', parts: [textPart('Look.')] },
      { role: 'model', native: { role: 'assistant', content: null, tool_calls: [look] } },
      { role: 'results', results: [{ id: look.id, parts: [textPart('Done.'), plainPicture('0000ffff')] }] },
      { role: 'user', parts: [question] },
    ],
  };
  let sawAll = true;
  for (const [colour, messages] of Object.entries(conversations)) {
    const prompt = { system: 'Answer briefly.', tools: [], messages };
    const reply = await client.ask(prompt, new AbortController().signal);
    console.log(`${model}, shown a ${colour} picture: ${reply.text.trim()}`);
    sawAll &&= reply.text.toLowerCase().includes(colour);
  }
  return sawAll;
}

/** The model under test may take only text. It must then be refused in words that name the option. */
async function seesOrRefuses(running) {
  try {
    return await seesPictures(running);
  } catch (error) {
    console.log(error.message);
    return error.message.includes('PROOFRUN_VISION');
  }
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
    const { dir } = await runTrial(caseForTrial(casesOf(spec), trial), {
      trial,
      planned: trials,
      runDir,
      baseURL,
      settings,
      browsers,
    });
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
  const { server, model } = options.server ? options : await startTextModel();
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
  const pictures = [await seesOrRefuses({ server, model })];
  if (!options.server) pictures.push(await seesPictures(await startPictureModel()));
  return errors === 0 && acted > 0 && pictures.every(Boolean) ? 0 : 1;
}

for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(2));
process.exit(
  await main().catch((error) => {
    console.error(error.message);
    return 2;
  }),
);
