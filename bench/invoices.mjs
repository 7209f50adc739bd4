// The invoice flow as each peer does it: sign in, and read three pages of a table.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadSpec } from '#harness/spec/load';
import { demoPassword } from '#sandbox/password';
import { ROOT } from './programs.mjs';

export const INVOICES = loadSpec(join(ROOT, 'evals/correctness/invoices.eval.yaml'));
export const EMAIL = 'finance@example.test';
export const NO_MCP = 'install Playwright MCP with --mcp';
const ROWS = 14;

/** Known locators, no waits of its own, and one call to read each page. With `pictures`, it takes those that we take. */
export async function rawScript({ browser, sandbox }, pictures) {
  const context = await browser.newContext();
  const page = await context.newPage();
  const picture = () => pictures && page.screenshot({ path: join(pictures, 'step.jpg'), quality: 50 });
  await page.goto(`${sandbox.url}/portal`);
  await picture();
  await page.getByLabel('Email').fill(EMAIL);
  await picture();
  await page.getByLabel('Password').fill(demoPassword());
  await picture();
  await page.getByRole('button', { name: 'Sign in' }).click();
  const rows = [];
  for (const number of [1, 2, 3]) {
    if (number > 1) await page.getByRole('link', { name: 'Next' }).click();
    await page.getByText(`Page ${number} of 3`).waitFor();
    if (number !== 2) await picture();
    const cellsOf = (all) => all.map((row) => [...row.cells].map((cell) => cell.innerText));
    rows.push(...(await page.locator('tbody tr').evaluateAll(cellsOf)));
  }
  if (pictures) await page.screenshot({ path: join(pictures, 'final.png'), fullPage: true });
  await context.close();
  assert.equal(rows.length, ROWS);
}

/**
 * The fewest calls that do it, which are returned with their results. A result names a file that holds the page's
 * snapshot. Its text is added to that result, as if reading it cost the model no turn.
 */
export async function mcpFlow(mcp, { sandbox, scratch }) {
  const calls = [];
  async function call(name, input) {
    const text = await mcp.call(name, input);
    const file = /\[Snapshot]\((.+)\)/.exec(text)?.[1];
    calls.push({ name, input, result: file ? `${text}\n${readFileSync(join(scratch, file), 'utf8')}` : text });
    return calls.at(-1).result;
  }
  const ref = (page, control) => new RegExp(`${control}.*?\\[ref=(\\w+)]`).exec(page)?.[1];
  const form = await call('browser_navigate', { url: `${sandbox.url}/portal` });
  const field = (name, value) => ({ name, type: 'textbox', target: ref(form, `textbox "${name}"`), value });
  await call('browser_fill_form', { fields: [field('Email', EMAIL), field('Password', demoPassword())] });
  let rows = 0;
  for (let target = ref(form, 'button "Sign in"'); target;) {
    const page = await call('browser_click', { target });
    rows += page.match(/- row\b/g).length - 1;
    target = ref(page, 'link "Next"');
  }
  assert.equal(rows, ROWS);
  return calls;
}
