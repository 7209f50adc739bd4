// Finds the parts of the viewer's page, and audits a screen with axe-core.
import { expect } from '@playwright/test';
import axe from 'axe-core';

export const HALF_SCREEN = { width: 720, height: 800 };

export const button = (page, name) => page.getByRole('button', { name, exact: true });
export const region = (page, name) => page.getByRole('region', { name, exact: true });
export const state = (page) => page.getByRole('status', { name: 'State' });
export const feed = (page) => page.getByRole('list', { name: 'Feed' });

/** Presses Tab until the element has the focus, so it fails for one that the keyboard cannot reach. */
export async function tabTo(page, locator) {
  await expect(locator).toBeVisible();
  for (let presses = 0; presses < 30; presses++) {
    if (await locator.evaluate((element) => element === document.activeElement)) break;
    await page.keyboard.press('Tab');
  }
  await expect(locator).toBeFocused();
}

async function seriousViolations(page, options) {
  const { violations } = await page.evaluate((chosen) => window.axe.run(chosen), options);
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
}

export async function expectAccessible(page) {
  if (await page.evaluate(() => !window.axe)) await page.evaluate(axe.source);
  expect(await seriousViolations(page, { resultTypes: ['violations'] })).toEqual([]);
  await page.emulateMedia({ colorScheme: 'dark' });
  expect(await seriousViolations(page, { runOnly: ['color-contrast'] })).toEqual([]);
  await page.emulateMedia({ colorScheme: 'light' });
}
