// Tests lists whose rows, headers or labels differ in structure from one another.
import { cells, expect, table, test } from './session.ts';

const all = (items, draw) => items.map(draw).join('');
const lines = (rows) => rows.map((row) => row.filter((cell, at) => cell !== null || at < 3).join()).join(';');
const ABC = { a: 'text', b: 'text', c: 'text' };
const card = (kind, [title, ...parts], tag = 'span') =>
  `<div class=${kind}><h3>${title}</h3><div>${all(parts, (part) => (tag ? `<${tag}>${part}</${tag}> ` : part))}</div></div>`;

test('finds a field in a row that lacks another, or says that it cannot tell', async ({ open }) => {
  const homes = ['Elm,3 bd,2 ba', 'Oak,1 ba', 'Fir,4 bd,3 ba'];
  const parts = [
    'A1,<dt>Colour<dd>Red<dt>Wood<dd>Ash',
    'B2,<dt>Wood<dd>Yew',
    'C3,<dt>Wood<dd>Box<dt>Colour<dd>Tan',
    'D4,<dt>Colour<dd>Blue<dt>Wood<dd>Teak',
  ];
  const jobs = ['Dev,Acme,Bern', 'QA,Oslo', 'PM,Ion,Rome'];
  const { collect, lists, notes } = await open(
    `<main>${all(homes, (row) => card('home', row.split(',')))}</main>
    <section>${all(parts, (row) => card('part', row.split(','), ''))}</section>
    <aside>${all(jobs, (row) => card('job', row.split(',')))}</aside>`,
    ABC,
  );
  await collect({ like: { a: 'Elm', b: '3 bd', c: '2 ba' } });
  expect(lines(lists())).toBe('Elm,3 bd,2 ba;Oak,,1 ba;Fir,4 bd,3 ba');
  await collect({ like: { a: 'A1', b: 'Red', c: 'Ash' }, replace: true });
  expect(lines(lists())).toBe('A1,Red,Ash;B2,,Yew;C3,Tan,Box;D4,Blue,Teak');
  expect(notes()).toEqual([]);
  await collect({ like: { a: 'Dev', b: 'Acme', c: 'Bern' } });
  expect(notes()).toEqual([expect.stringMatching(/wrong column in 1 row.*"QA \| Oslo/)]);
});

test('skips a header that only its class sets apart, reads a sale price, and notes rows left out', async ({ open }) => {
  const line = (kind, a, b) => `<div class="r ${kind}"><span>${a}</span> <i>${b}</i></div>`;
  const price = (amount) => `<span class=amount>${amount}</span>`;
  const { collect, lists, notes } = await open(
    `<div>${line('top', 'Member', 'Team')}${line('item', 'Ann', 'Red')}${line('item', 'Bob', 'Blue')}</div>
    <ol><li><h2>Cap</h2><p>${price('$18')}<li><h2>Belt</h2><p><del>${price('$65')}</del><ins>${price('$55')}</ins></ol>
    <section id=today><p class=sale>Tea<p class=sale>Jam</section><section id=older><p class=sale>Rye</section>
    <div style="width:90px;overflow:hidden;display:flex">${all(['One', 'Two'], (x) => `<u style="flex:0 0 99px">${x}</u>`)}</div>`,
    ABC,
  );
  for (const [step, rows, note] of [
    [{ like: { a: 'Cap', b: '$18' } }, 'Cap,$18,;Belt,$55,', /^(?!.*Skipped)/],
    [{ like: { a: 'Ann', b: 'Red' } }, 'Ann,Red,;Bob,Blue,', /"Member Team" \(header\)/],
    [{ like: { a: 'Tea' } }, 'Tea,,;Jam,,', /Left out 1 row .*"Rye"/],
    [{ pattern: { rows: 'u', fields: { a: '.' } } }, 'One,,', /Skipped 1 row.*out of sight/],
  ]) {
    await collect(Object.assign({ replace: true }, step));
    expect(lines(lists())).toBe(rows);
    expect(notes().join()).toMatch(note);
  }
});

test('tells totals, sections and other headers from data, and reads what a cell shows now', async ({ open }) => {
  const stars = all([true, true, false], (on) => `<i role=radio aria-checked=${on} style="padding:5px"></i>`);
  const { collect, lists, notes } = await open(
    `${table(['商品<br>名', '区分', '金額'], ['茶', '飲料', 5], ['合計', '', 5])}
    ${table(['Part', 'Count'], ['Nut', 2], ['Pin', 5], ['', 7])}
    <table>${cells(['Player', 'Goals'], 'th')}${cells(['Ann', 3])}${cells(['Keeper', 'Saves'], 'th')}${cells(['Cy', 40])}</table>
    <table>${cells(['Town', 'Men'], 'th')}<tr><th scope=rowgroup>South<td><tr><th scope=row>Agder<td>70</table>
    ${table(['Item', 'Price', 'Stars'], ['Hat', '<s>12</s><b>10</b>', stars])}${table(['Order', 'Day'])}`,
    ABC,
  );
  for (const [headers, rows, note] of [
    [{ a: 'Item', b: 'Price', c: 'Stars' }, 'Hat,10,2', /^$/],
    [{ a: '商品名', b: '区分' }, '茶,飲料,', /"合計 5" \(total\)/],
    [{ a: 'Part', b: 'Count' }, 'Nut,2,;Pin,5,', /"7" \(total\)/],
    [{ a: 'Player', b: 'Goals' }, 'Ann,3,', /"Cy 40" \(under another header\)/],
    [{ a: 'Town', b: '(section)' }, 'Agder,South,', /"South" \(section\)/],
    [{ a: 'Order' }, '', /has no rows/],
  ]) {
    await collect({ headers, replace: true });
    expect(lines(lists())).toBe(rows);
    expect(notes().join()).toMatch(note);
  }
});

test('a label reads its own value, and never the next label or a trend', async ({ open }) => {
  const { collect, lists } = await open(`
    <table>${cells(['Owner', 'Region'], 'th')}${cells(['Ann', 'EU'])}${cells(['Tier', 'Seats'], 'th')}${cells(['Gold', 9])}</table>
    <div style="display:flex"><b style="flex:1">Issued</b><b style="flex:1">Due</b></div>
    <div style="display:flex"><span style="flex:1">2 May</span><span style="flex:1">9 May</span></div>
    <table><tr><th>Weight<td><th>Colour<td>Red</table><p>会社名：山田商事</p>
    <div><div><span>Revenue</span> <span>+20%</span></div><div style="font-size:30px">$45</div></div>
    ${table(['', 'Basic', 'Pro'], ['Price', '$5', '$15'])}`);
  await collect({ facts: { a: 'Region', b: 'Tier', c: 'Issued', d: 'Weight', e: '会社名', f: 'Revenue' } });
  expect(lists()).toEqual([['EU', 'Gold', '2 May', null, '山田商事', '$45']]);
  expect((await collect({ facts: { a: 'Price' } })).message).toMatch(/several values.*"\$5".*"\$15"/);
});

test('scrolls to fields that fade in within a visible row', async ({ open }) => {
  const rows = ['a', 'b'].map((id) => [id, `<b style="opacity:0">${id}!</b>`]);
  const { collect, lists } =
    await open(`<!doctype html><style>td{height:900px}</style>${table(['Id', 'Late'], ...rows)}<script>
    const seen = new IntersectionObserver((all) => all.forEach((each) => (each.target.style.opacity = +each.isIntersecting)));
    document.querySelectorAll('b').forEach((each) => seen.observe(each));</script>`);
  for (const step of [
    { headers: { a: 'Id', b: 'Late' } },
    { pattern: { rows: 'tr:has(b)', fields: { a: 'td', b: 'b' } } },
  ]) {
    expect((await collect({ ...step, replace: true })).incomplete).toBeUndefined();
    expect(lists().join(';')).toBe('a,a!;b,b!');
  }
});
