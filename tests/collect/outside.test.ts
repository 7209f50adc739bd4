// Tests on saved pages of real sites. Expected values come from their truth files, or from separate parsing.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, test } from './session.ts';

const folder = process.env.OUTSIDE_DATA;
const read = (name) => readFileSync(join(folder, name), 'utf8');
test.skip(!folder, 'OUTSIDE_DATA is not set');

/** Serves a saved page in a way that stops it from loading anything else. */
const site = (html) => ({
  '/': (_request, response) => {
    response.setHeader('content-security-policy', "default-src 'none'; style-src 'unsafe-inline'");
    response.setHeader('x-dns-prefetch-control', 'off');
    return html.replace(/<link\b[^>]*>/gi, '');
  },
});

for (const year of [2014, 2025]) {
  test(`one example row yields all 90 cells of Hacker News in ${year}, and so does its pattern`, async ({ open }) => {
    const truth = parse(read(`hn/hn-${year}.truth.csv`), { columns: true }).map(({ title, url, points }) => ({
      title,
      url: new URL(url).href,
      points: points || null,
    }));
    const html = `<base href="https://news.ycombinator.com/">${read(`hn/hn-${year}.html`)}`;
    const { collect, values } = await open(site(html), { title: 'text', url: 'url', points: 'integer' });
    const relative = truth.find(({ url, points }) => points && url.includes('item?id=')) ?? truth[29];
    expect(truth).toHaveLength(30);
    for (const like of [
      truth[0],
      { ...truth[4], points: `${truth[4].points} points` },
      { ...relative, url: relative.url.replace('https://news.ycombinator.com/', '') },
    ]) {
      const { durable, message } = await collect({ like, replace: true });

      expect(values(), message).toEqual(truth);
      expect(message).toContain('"More"');
      await collect(durable);
      expect(values()).toEqual(truth);
      for (const value of Object.values(like)) expect(JSON.stringify(durable)).not.toContain(value);
    }
  });
}

test("a 10-K's statement of operations yields every line for all three years", async ({ open, page }) => {
  const columns = { line: 'text', y2024: 'number', y2023: 'number', y2022: 'number' };
  const { collect, lists } = await open(site(read('pages/apple-10k-fy2024.html')), columns);
  const headers = { line: '', y2024: '2024', y2023: 'September 30, 2023', y2022: '2022' };
  expect((await collect({ headers })).message).toMatch(/tables fit/);

  // The filing tags each figure in XBRL, so the expected values do not depend on how the table is read.
  const tagged = (holding) =>
    page.evaluate((words) => {
      const statement = [...document.querySelectorAll('table')].find((each) =>
        words.every((word) => each.textContent.includes(word)),
      );
      return [...statement.rows].flatMap((row) => {
        const figures = [...row.getElementsByTagName('ix:nonfraction')].map((figure) =>
          figure.textContent === '—'
            ? null
            : String(
                Number(
                  (figure.parentElement.textContent.includes('(') ? '-' : '') + figure.textContent.replaceAll(',', ''),
                ),
              ),
        );
        return figures.length === 3 ? [[row.cells[0].textContent.trim(), ...figures]] : [];
      });
    }, holding);

  const { message } = await collect({ headers, table: 'Consolidated statements of operations' });

  expect(lists(), message).toEqual(await tagged(['Total cost of sales', 'Diluted']));
  expect(lists()).toHaveLength(19);
  expect(lists()).toContainEqual(['Other income/(expense), net', '269', '-565', '-334']);

  await collect({ headers, table: 'Statements of cash flows', replace: true });
  expect(lists()).toEqual(await tagged(['Operating activities:', 'Cash paid for income taxes']));

  const facts = {
    y2024: { row: 'Earnings per share Diluted', column: '2024' },
    y2023: { row: 'Net income', column: '2023' },
  };
  const result = await collect({ facts, table: 'Statements of operations', replace: true });
  expect(lists(), result.message).toEqual([[null, '6.08', '96995', null]]);
});

test("Wikipedia's tables come out whole, and its infobox gives facts", async ({ open, page }) => {
  const { collect, lists } = await open(site(read('pages/wikipedia-new-zealand.html')));
  const plainRows = (caption) =>
    page
      .locator('table', { hasText: caption })
      .evaluate((table) =>
        [...table.rows].map((row) =>
          [...row.cells].filter((cell) => cell.rowSpan === 1).map((cell) => cell.innerText.trim()),
        ),
      );

  const [header, ...climate] = await plainRows('Average daily maximum');
  await collect({ headers: Object.fromEntries(header.map((name) => [name, name])) });
  expect(climate).toHaveLength(6);
  expect(lists()).toEqual(climate);

  // The table lists twenty towns in two blocks of ten, between pictures that span every row.
  const towns = (await plainRows('Largest urban areas in New Zealand')).slice(2);
  const { message } = await collect({
    headers: { rank: 'Rank', name: 'Name', region: 'Region', people: 'Pop.' },
    replace: true,
  });
  expect(lists(), message).toEqual([...towns.map((row) => row.slice(0, 4)), ...towns.map((row) => row.slice(4))]);
  expect(lists()).toHaveLength(20);

  await collect({ facts: { name: { role: 'heading' }, code: 'Calling code', side: 'Driving side' }, replace: true });
  expect(lists()).toEqual([['New Zealand', '+64', 'left']]);
});

test('a pull request on GitHub gives its facts, and one event gives the others', async ({ open }) => {
  const { collect, lists } = await open(site(read('pages/github-pull-request.html')));
  const facts = {
    author: { before: 'wants to merge' },
    base: { after: 'commit into', before: 'from' },
    milestone: 'Milestone',
  };
  const single = await collect({ facts });
  expect(lists(), single.message).toEqual([['stefanbuck', 'master', 'No milestone']]);

  const pushes = await collect({ like: { from: '64dc9c2', to: 'cc14b0c' }, replace: true });
  expect(lists(), JSON.stringify(pushes)).toEqual([
    ['64dc9c2', 'cc14b0c'],
    ['cc14b0c', '9981d1a'],
  ]);
});
