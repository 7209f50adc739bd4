// Runs browser-use, from PyPI, on the hn eval. Its model is a scripted stand-in on loopback, so this tests the
// protocol and the grading, and says nothing of any model.
import assert from 'node:assert/strict';
import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const venv = join(root, '.cache', 'browser-use');
const python = join(venv, process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python');
const run = (program, ...args) => execFileSync(program, args, { cwd: root, stdio: 'inherit' });

function install() {
  const requirements = join(root, 'examples/agents/requirements.txt');
  const [wanted, stamp] = [readFileSync(requirements, 'utf8'), join(venv, 'installed.txt')];
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return;
  run(process.platform === 'win32' ? 'python' : 'python3', '-m', 'venv', venv);
  run(python, '-m', 'pip', 'install', '--quiet', '--disable-pip-version-check', '-r', requirements);
  writeFileSync(stamp, wanted);
}

const READ_STORIES = `(() => 'ROWS' + JSON.stringify([...document.querySelectorAll('tr.athing')].slice(0, 5).map((row) => ({
  title: row.querySelector('.titleline > a').innerText,
  url: row.querySelector('.titleline > a').href,
  points: row.nextElementSibling.querySelector('.score')?.innerText.split(/\\s/)[0] ?? null,
}))) + 'END')()`;

/** Has browser-use read the page, then answers with what came back in the prompt. The model `inventor` adds a lie. */
function decide({ model, messages }) {
  const prompt = messages.flatMap(({ content }) => content).map((part) => part.text ?? part);
  const found = /ROWS(\[.*?])END/s.exec(prompt.join('\n'))?.[1];
  if (!found) return { next_goal: 'Read the first five stories.', action: [{ evaluate: { code: READ_STORIES } }] };
  const rows = JSON.parse(found);
  if (model === 'inventor') rows[0].title = 'A story that was never on the page';
  return {
    next_goal: 'Answer.',
    action: [{ done: { success: true, data: { rows, notes: [], summary: 'Five stories.' } } }],
  };
}

const standIn = createServer(async (request, response) => {
  const body = await json(request);
  const content = JSON.stringify({ evaluation_previous_goal: '', memory: '', ...decide(body) });
  const choices = [{ index: 0, finish_reason: 'stop', message: { role: 'assistant', content } }];
  response.setHeader('content-type', 'application/json');
  response.end(JSON.stringify({ id: 'stand-in', object: 'chat.completion', created: 0, model: body.model, choices }));
});

async function trial(model, url) {
  const out = join(root, 'reports', 'agents', model);
  rmSync(out, { recursive: true, force: true });
  const agent = `"${python}" examples/agents/browser_use_agent.py`;
  const args = ['run', 'evals/correctness/hn.eval.yaml', '--url', url, '--agent', agent, '--out', out, '--json'];
  const env = {
    ...process.env,
    AGENT_MODEL: model,
    OPENAI_BASE_URL: `http://127.0.0.1:${standIn.address().port}/v1`,
    OPENAI_API_KEY: 'stand-in',
    BROWSER_USE_CONFIG_DIR: join(venv, 'config'),
  };
  return new Promise((resolve) => {
    const cli = execFile(process.execPath, ['dist/harness/cli/main.js', ...args], { cwd: root, env }, (_, stdout) =>
      resolve(stdout),
    );
    cli.stderr.pipe(process.stderr);
  }).then(JSON.parse);
}

install();
run(process.execPath, 'scripts/build.mjs');
const { startSandbox } = await import('#sandbox/server');
const sandbox = await startSandbox();
await once(standIn.listen(0, '127.0.0.1'), 'listening');
try {
  const honest = await trial('reader', sandbox.url);
  assert.deepEqual([honest.outcome, honest.source, honest.rows.length], ['pass', 'external', 5]);
  const invented = await trial('inventor', sandbox.url);
  assert.deepEqual([invented.outcome, invented.claimed, invented.status], ['fail', 'success', 'failed']);
  console.log(
    'browser-use, with a scripted stand-in for its model: passed hn, and was caught when it invented a title.',
  );
} finally {
  standIn.close();
  await sandbox.close();
}
