// A scripted command agent that solves click-button, enter-text and login-user from the goal and the page.
// On any other task it does nothing and gives up.
import { json } from 'node:stream/consumers';
import { chromium } from 'playwright';

const SOLVERS = {
  'click-button': (page, [name]) => page.getByRole('button', { name, exact: true }).first().click(),
  async 'enter-text'(page, [text]) {
    await page.getByRole('textbox').fill(text);
    await page.getByRole('button', { name: 'Submit' }).click();
  },
  async 'login-user'(page, [user, password]) {
    await page.locator('#username').fill(user);
    await page.locator('#password').fill(password);
    await page.getByRole('button', { name: 'Login' }).click();
  },
};

const finish = (answer) => console.log(JSON.stringify({ type: 'finish', ...answer }));
const { task, cdpUrl } = await json(process.stdin);
const solve = SOLVERS[/([^/]+)\.html$/.exec(task.url)?.[1]];

if (solve) {
  const browser = await chromium.connectOverCDP(cdpUrl);
  const quoted = Array.from(task.goal.matchAll(/"([^"]*)"/g), ([, text]) => text);
  await solve(browser.contexts()[0].pages()[0], quoted);
  finish({ status: 'success' });
  await browser.close();
} else {
  finish({ status: 'failed', reason: 'unsupported', summary: 'This script does not know the task.' });
}
