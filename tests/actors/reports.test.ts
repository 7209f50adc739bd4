// Runs external agents through the real Playwright CLI and reporter, in a project like a user's.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, inflateRawSync } from 'node:zlib';
import { expect, PASSWORD, redirect, test } from '../stage/staging.ts';
import { playwright, root, writeProject } from '../support/cli.ts';

test.describe.configure({ timeout: 300_000 });

const filesIn = (dir) =>
  readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));

function orNone(decode) {
  try {
    return [decode()];
  } catch {
    return [];
  }
}

/** Yields the bytes as text, then anything packed in them as base64, zip or gzip. It shares no code with the redaction. */
function* layers(bytes, depth = 0) {
  const text = bytes.toString('latin1');
  yield text;
  if (depth === 4) return;
  const zipped = [...text.matchAll(new RegExp(String.fromCharCode(80, 75, 3, 4), 'g'))].flatMap(({ index }) =>
    orNone(() =>
      inflateRawSync(bytes.subarray(index + 30 + bytes.readUInt16LE(index + 26) + bytes.readUInt16LE(index + 28))),
    ),
  );
  const embedded = text.split(/[^A-Za-z\d+/]+/).flatMap((run) => (run.length < 16 ? [] : [Buffer.from(run, 'base64')]));
  for (const inner of [...zipped, ...embedded, ...orNone(() => gunzipSync(bytes))]) yield* layers(inner, depth + 1);
}

const holding = (dir, pattern) =>
  filesIn(dir).filter((file) => Array.from(layers(readFileSync(file))).some((text) => pattern.test(text)));
const recordsIn = (dir) =>
  filesIn(join(dir, 'reports/runs'))
    .filter((file) => file.endsWith('record.json'))
    .map((file) => JSON.parse(readFileSync(file, 'utf8')));

test('a secret that the site echoes everywhere is in no report, whoever acts', async ({ serve }, info) => {
  const form = (_, __, body) => new URLSearchParams(body).get('p');
  const sso = await serve({
    '/': '<form method=post action=/in><label>Password <input type=password name=p></label><button>Sign in</button></form>',
    '/in': (request, response, body) =>
      redirect(`${site.url}/home?p=${encodeURIComponent(form(request, response, body))}`)(request, response),
  });
  const site = await serve({
    '/': `<a href="${sso.url}">Use SSO</a>`,
    '/home': `<h1>Welcome-marker</h1><p></p><script>const p = new URLSearchParams(location.search).get('p');
      document.title = document.querySelector('p').textContent = p + ' ' + btoa(p); console.error(p); alert(p);
      fetch('/log', { method: 'POST', body: JSON.stringify({ p }) })</script>`,
  });
  const signIn = `await page.getByRole('link').click(); await page.getByLabel('Password').fill(password);
    await page.getByRole('button').click(); await page.getByText('Welcome-marker').waitFor();`;
  const dir = writeProject(info.outputPath('project'), {
    'playwright.config.ts': `async function own({ page, secrets: { password } }) { ${signIn} return { status: 'success', summary: password }; }
      export default { workers: 1, reporter: 'proofrun/reporter', build: { external: ['**/dist/**'] }, projects: [
        { name: 'playbook' }, { name: 'function', use: { proofrun: { agent: own } } }, { name: 'command', use: { proofrun: { agent: 'node agent.mjs' } } }] };`,
    'agent.mjs': `import { chromium } from '@playwright/test';
      const { cdpUrl } = await (await import('node:stream/consumers')).json(process.stdin);
      const [page] = (await chromium.connectOverCDP(cdpUrl)).contexts()[0].pages();
      const password = process.env.GUARDS_TEST_PASSWORD;
      ${signIn} console.error(password);
      console.log(JSON.stringify({ type: 'finish', status: 'success', notes: [password] })); process.exit();`,
    'evals/sso.eval.yaml': JSON.stringify({
      task: {
        goal: 'Sign in with {{password}}.',
        url: site.url,
        secrets: { password: { env: 'GUARDS_TEST_PASSWORD', origins: [sso.url] } },
      },
      expect: { behaviour: [{ pageShows: 'Welcome-marker' }] },
    }),
    // When a test fails, Playwright attaches a snapshot of its page, with what was typed there.
    'evals/own.spec.ts': `import { test } from 'proofrun';
      test('fails with the password typed', async ({ agent }, { project }) => {
        test.skip(project.name !== 'playbook');
        test.fail();
        const secrets = { password: { env: 'GUARDS_TEST_PASSWORD', origins: ['${sso.url}'] } };
        await agent.run({ goal: 'Type {{password}}.', url: '${site.url}', secrets }, { playbook: 'typed.yaml' });
        throw new Error('on purpose');
      });`,
    'evals/typed.yaml': `version: 1
source: scripted
steps:
  - { action: click, target: { role: link, name: Use SSO } }
  - { action: type, target: { name: Password }, text: '{{password}}' }
  - { action: finish, status: success }`,
    'evals/sso.playbook.yaml': `version: 1
source: scripted
steps:
  - { action: click, target: { role: link, name: Use SSO } }
  - { action: type, target: { name: Password }, text: '{{password}}', submit: true }
  - { action: finish, status: success }`,
  });
  const { code, output } = await playwright(['test'], { cwd: dir });
  expect(code, output).toBe(0);
  expect(sso.requests.flatMap(({ body }) => (body ? [form(0, 0, body)] : []))).toEqual([PASSWORD, PASSWORD, PASSWORD]);

  // Every spelling of the password ends in these characters.
  const canary = /nary.{1,30}7f3k/;
  expect(holding(join(dir, 'reports/allure'), /Welcome-marker/)).not.toEqual([]);
  expect(holding(join(dir, 'reports'), canary)).toEqual([]);
  expect(output).not.toMatch(canary);
});

test('with no ground truth, the example script passes and an agent that invents rows is a false success @slow', async ({
  serve,
}, info) => {
  const site = await serve({
    '/': '<table><tr><th>Invoice no.<th>Total<tr><td>INV-1<td>$1,200.50<tr><td>INV-2<td>$80.00</table>',
  });
  const agents = {
    honest: `node "${join(root, 'examples/agents/playwright-script.mjs')}"`,
    inventor: 'node inventor.mjs',
  };
  const projects = Object.entries(agents).map(([label, agent]) => ({
    name: label,
    use: { proofrun: { label, agent } },
  }));
  const dir = writeProject(info.outputPath('project'), {
    'playwright.config.ts': `export default ${JSON.stringify({ workers: 1, reporter: 'proofrun/reporter', build: { external: ['**/dist/**'] }, projects })};`,
    'inventor.mjs': `console.log(JSON.stringify({ type: 'finish', status: 'success', rows: [{ invoice: 'INV-1', total: '$977.31' }] }))`,
    'evals/invoices.eval.yaml': JSON.stringify({
      task: { goal: 'List the invoices.', url: site.url, columns: { invoice: 'text', total: 'money' } },
      expect: { status: 'success' },
    }),
  });
  const { code, output } = await playwright(['test'], { cwd: dir });
  expect(code, output).toBe(1);
  const records = Object.fromEntries(recordsIn(dir).map((record) => [record.agent, record]));
  expect(records).toMatchObject({
    honest: {
      outcome: 'pass',
      source: 'external',
      falseSuccess: false,
      rows: [{ invoice: { value: 'INV-1' } }, { total: { raw: '$80.00' } }],
    },
    inventor: {
      outcome: 'fail',
      claimed: 'success',
      status: 'failed',
      falseSuccess: true,
      findings: [expect.stringContaining('977.31')],
    },
  });
  expect(output).toMatch(/false success/i);
});
