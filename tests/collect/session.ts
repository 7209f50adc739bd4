// A fixture that opens a real browser session on the test's own page, with helpers to read its rows and notes.
import { openBrowser } from '#agent/actions/browser';
import { rowValues } from '#agent/contract/result';
import { memoryJournal } from '../support/journal.ts';
import { test as base } from '../support/serve.ts';

export const test = base.extend({
  /** `site` is one page's HTML, or routes whose `/` is opened. */
  open: async ({ page, serve }, use) => {
    const opened = [];
    await use(async (site, columns, { redact = (text) => text, ...task } = {}) => {
      await opened.pop()?.close();
      const server = await serve(typeof site === 'string' ? { '/': site } : site);
      const journal = memoryJournal();
      const browser = await openBrowser({
        page,
        task: { goal: 'Collect', url: server.url, columns, ...task },
        journal,
        guards: { redact, reveal: (text) => ({ text, secret: false }), takeRefusals: () => [] },
        signal: new AbortController().signal,
        stepPictures: false,
      });
      opened.push(browser);
      await browser.act({ action: 'navigate', url: server.url });
      const values = () => browser.rows().map(rowValues);
      return {
        url: server.url,
        journal,
        browser,
        values,
        lists: () => values().map((row) => Object.values(row)),
        notes: () => journal.events.filter(({ type }) => type === 'note').map(({ text }) => text),
        collect: (fields) => browser.act({ action: 'collect', ...fields }),
        finish: (fields) => browser.act({ action: 'finish', status: 'success', ...fields }),
      };
    });
    await opened.pop()?.close();
  },
});
export { expect } from '@playwright/test';

export const cells = (row, tag = 'td') => `<tr>${row.map((cell) => `<${tag}>${cell}</${tag}>`).join('')}</tr>`;
export const table = (header, ...rows) =>
  `<table>${cells(header, 'th')}${rows.map((row) => cells(row)).join('')}</table>`;
