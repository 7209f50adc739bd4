// Tests values whose meaning is in the page's markup and not only in its text.
import { expect, table, test } from '../collect/session.ts';

const icon = (shape) => `<svg width=12 height=12><path d="${shape}"/></svg>`;
const [UP, DOWN] = [icon('M0 9h9L4 0z'), icon('M0 0h9L4 9z')];
const star = (checked, layer = '') =>
  `<i role=radio aria-checked=${checked} style="display:inline-block;width:20px;height:20px">${layer}</i>`;
const HALF = '<b style="display:block;width:10px;height:20px;overflow:hidden"></b>';
const REFUSED = 'refused';

const COLUMNS = {
  text: [
    ['E = mc<sup>2</sup>', 'E = mc2'],
    ['2<sup>n</sup>', '2^n'],
    ['10<sup>2</sup> by 2', '10^2 by 2'],
    ['Paris<sup>2</sup>', 'Paris'],
    ['<ruby>北<rt>きた</rt>浜<rt>はま</rt></ruby>', '北浜'],
    [`<span aria-label=Bezahlt>${UP}</span>`, 'Bezahlt'],
    [UP, REFUSED],
  ],
  number: [
    ['12<br>345', REFUSED],
    ['12 345', '12345'],
    ['10<span style="vertical-align:super">3</span>', REFUSED],
    ['2 billion', '2000000000'],
    [star(true) + star(true) + star(false), '2'],
    [star(true, HALF) + star(false), REFUSED],
    [`<span role=slider aria-valuenow=3.5>${UP}</span>`, '3.5'],
  ],
  percent: [
    [`${DOWN} 3%`, REFUSED],
    [`${DOWN} -3%`, '-3'],
    ['<span class=down>3%</span>', '-3'],
  ],
  integer: [
    [`${UP} 3`, '3'],
    [`${UP} 4`, '4'],
  ],
};

test('superscripts, ruby, icons, ratings, line breaks and the language are read or refused', async ({ open }) => {
  const types = Object.keys(COLUMNS);
  const tables = types.map((type) => table(['Id', type], ...COLUMNS[type].map(([html], i) => [`r${i}`, html])));
  const html = `<meta charset=utf-8><style>.down::before{content:"▼"}</style><div lang=en>${tables.join('')}</div>`;
  const { collect, browser } = await open(html, Object.fromEntries(types.map((type) => [type, type])));
  for (const type of types) {
    await collect({ headers: { id: 'Id', [type]: type }, replace: true });
    const read = browser.rows().map((row) => (row[type].invalid ? REFUSED : row[type].value));
    expect.soft(read, type).toEqual(COLUMNS[type].map(([, value]) => value));
  }
});
