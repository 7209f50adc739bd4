// Playwright MCP, the optional peer: installed under .cache/ on request, and driven over stdio as an MCP client would.
import { execSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright';
import { launchOptions } from '#harness/stage/process/chromium';

const FOLDER = fileURLToPath(new URL('../.cache/playwright-mcp', import.meta.url));
const PACKAGE = join(FOLDER, 'node_modules/@playwright/mcp');
const ANSWER_MS = 120_000;

export function installMcp() {
  mkdirSync(FOLDER, { recursive: true });
  execSync('npm install --prefix . --ignore-scripts @playwright/mcp@latest', { cwd: FOLDER, stdio: ['ignore', 2, 2] });
}

/** Undefined if it is not installed. */
export function mcpVersion() {
  const file = join(PACKAGE, 'package.json');
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')).version : undefined;
}

/** With its default settings, in the browser that we use. It writes its files under `cwd`. */
export async function startMcp(cwd) {
  const browser = launchOptions().executablePath ?? chromium.executablePath();
  // Playwright starts Chromium without its sandbox by default, and so do we. Playwright MCP has to be told.
  const flags = ['--headless', '--isolated', '--no-sandbox', '--executable-path', browser];
  const child = spawn(process.execPath, [join(PACKAGE, 'cli.js'), ...flags], {
    cwd,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  let id = 0;

  async function request(method, params) {
    send({ id: ++id, method, params });
    const timer = setTimeout(() => child.kill(), ANSWER_MS);
    for (;;) {
      const { value, done } = await lines.next();
      const answer = done ? { id, error: { message: 'it ended without an answer' } } : JSON.parse(value);
      if (answer.id !== id || answer.method) continue;
      clearTimeout(timer);
      if (answer.error) throw new Error(`Playwright MCP, ${method}: ${answer.error.message}`);
      return answer.result;
    }
  }

  const clientInfo = { name: 'proofrun-bench', version: '1' };
  await request('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo });
  send({ method: 'notifications/initialized' });
  return {
    tools: (await request('tools/list', {})).tools,
    async call(name, input = {}) {
      const { content, isError } = await request('tools/call', { name, arguments: input });
      const text = content.map((part) => part.text ?? '').join('\n');
      if (isError) throw new Error(`Playwright MCP, ${name}: ${text}`);
      return text;
    },
    async close() {
      child.stdin.end();
      await exited;
    },
  };
}
