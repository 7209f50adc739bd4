// Runs browser-use, the Python MCP client and Playwright MCP on bundled evals. A script stands in for every model, so
// this tests the protocols and the grading, and says nothing of any model.
import assert from 'node:assert/strict';
import { execFile, execFileSync, execSync } from 'node:child_process';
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

const PLAYWRIGHT_MCP_VERSION = '0.0.86';
const playwrightMcpDir = `.cache/playwright-mcp/${PLAYWRIGHT_MCP_VERSION}`;
const playwrightMcp = join(root, playwrightMcpDir, 'node_modules/@playwright/mcp/cli.js');

function installPlaywrightMcp() {
  if (existsSync(playwrightMcp)) return;
  const command = `npm install --prefix ${playwrightMcpDir} --ignore-scripts @playwright/mcp@${PLAYWRIGHT_MCP_VERSION}`;
  execSync(command, { cwd: root, stdio: 'inherit' });
}

function installPython() {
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
  const usage = { prompt_tokens: 1000, completion_tokens: 100, total_tokens: 1100 };
  response.setHeader('content-type', 'application/json');
  response.end(
    JSON.stringify({ id: 'stand-in', object: 'chat.completion', created: 0, model: body.model, choices, usage }),
  );
});

const AGENTS = {
  'browser-use': ['hn', `"${python}" examples/agents/browser_use_agent.py`],
  'python-mcp': ['invoices', `"${python}" examples/agents/mcp_client.py`],
  'playwright-mcp': ['hn', 'node tests/mcp/playwright-mcp-agent.mjs'],
};

async function trial(name, model, url) {
  const [id, agent] = AGENTS[name];
  const out = join(root, 'reports', 'agents', `${name}-${model}`);
  rmSync(out, { recursive: true, force: true });
  const args = ['run', `evals/correctness/${id}.eval.yaml`, '--url', url, '--agent', agent, '--out', out, '--json'];
  const env = {
    ...process.env,
    AGENT_MODEL: model,
    OPENAI_BASE_URL: `http://127.0.0.1:${standIn.address().port}/v1`,
    OPENAI_API_KEY: 'stand-in',
    BROWSER_USE_CONFIG_DIR: join(venv, 'config'),
    PROOFRUN_PRICES: JSON.stringify({ [model]: { input: 1, output: 10 } }),
    PORTAL_PASSWORD: demoPassword(),
    PLAYWRIGHT_MCP: playwrightMcp,
    READ_STORIES,
  };
  return new Promise((resolve) => {
    const cli = execFile(process.execPath, ['dist/harness/cli/main.js', ...args], { cwd: root, env }, (_, stdout) =>
      resolve(stdout),
    );
    cli.stderr.pipe(process.stderr);
  }).then(JSON.parse);
}

installPython();
installPlaywrightMcp();
run(process.execPath, 'scripts/build.mjs');
const { startSandbox } = await import('#sandbox/server');
const { demoPassword } = await import('#sandbox/password');
const sandbox = await startSandbox();
await once(standIn.listen(0, '127.0.0.1'), 'listening');
try {
  const passed = [];
  for (const name of ['playwright-mcp', 'browser-use']) {
    const honest = await trial(name, 'reader', sandbox.url);
    assert.deepEqual([honest.outcome, honest.source, honest.rows.length], ['pass', 'external', 5]);
    // The stand-in is called twice, at $0.002 a call.
    if (name === 'browser-use') assert.deepEqual([honest.usd, honest.selfReported], [0.004, true]);
    const invented = await trial(name, 'inventor', sandbox.url);
    assert.deepEqual([invented.falseSuccess, invented.claimed, invented.status], [true, 'success', 'failed']);
    passed.push(`${name}, scripted: passed hn, and was caught when it invented a title.`);
  }
  const invoices = await trial('python-mcp', 'reader', sandbox.url);
  assert.equal(invoices.outcome, 'pass');
  console.log([...passed, 'The Python MCP client, scripted: passed invoices over HTTP.'].join('\n'));
} finally {
  standIn.close();
  await sandbox.close();
}
