// A browser session on pages that the test serves itself.
import { openBrowser } from '#agent/actions/browser';
import { memoryJournal } from '../support/journal.ts';
import { test as base } from '../support/serve.ts';

export const PASSWORD = 'p"a ss&w0rd';

export const test = base.extend({
  /** `open(html or routes, { task, ...options })` starts on `/`, unless `start` is false. */
  open: async ({ page, serve }, use) => {
    const opened = [];
    await use(async (routes, { task, start = true, ...options } = {}) => {
      const site = await serve(typeof routes === 'string' ? { '/': routes } : routes);
      const journal = memoryJournal();
      const refusals = [];
      const trial = new AbortController();
      const guards = {
        reveal(text, origin) {
          if (!text.includes('{{password}}')) return { text, secret: false };
          if (origin !== site.url) return { refused: `{{password}} may not be typed on ${origin}.` };
          return { text: text.replaceAll('{{password}}', PASSWORD), secret: true };
        },
        redact: (text) =>
          [PASSWORD, encodeURIComponent(PASSWORD), JSON.stringify(PASSWORD).slice(1, -1)].reduce(
            (all, form) => all.replaceAll(form, '{{password}}'),
            text,
          ),
        takeRefusals: () => refusals.splice(0),
      };
      const browser = await openBrowser({
        page,
        task: { goal: 'Test', url: `${site.url}/`, ...task },
        journal,
        guards,
        signal: trial.signal,
        stepPictures: false,
        ...options,
      });
      opened.push(browser);
      const act = (action, fields = {}) => browser.act({ action, ...fields });
      const text = async () => (await browser.observe()).text;
      const events = (type) => journal.events.filter((event) => event.type === type);
      if (start) await act('navigate', { url: '/' });
      return {
        browser,
        site,
        journal,
        refusals,
        trial,
        act,
        text,
        events,
        click: (name) => act('click', { target: { name } }),
        artifacts: (kind) =>
          events('artifact')
            .map(({ artifact }) => artifact)
            .filter((each) => each.kind === kind),
        /** Returns the numbers of the controls that match words such as `button "Open"`. */
        numbers: async (words) =>
          [...(await text()).matchAll(new RegExp(`\\[#(\\d+) ${words}`, 'g'))].map(([, number]) => +number),
      };
    });
    for (const browser of opened) await browser.close();
  },
});
export { expect } from '@playwright/test';
