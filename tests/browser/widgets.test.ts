// One small page for each kind of widget. Each test compares what the action reports with the page's own state.
import { expect, PASSWORD, test } from './open.ts';

const refused = (words) => ({ failure: expect.any(String), message: expect.stringContaining(words) });
const done = expect.not.objectContaining({ failure: expect.anything() });

async function widgets(open, html, options) {
  const opened = await open(html, options);
  const on = (action, key) => (name, value) => opened.act(action, { target: { name }, [key]: value });
  return { ...opened, type: on('type', 'text'), select: on('select', 'option'), check: on('check', 'checked') };
}

/** `combo(name, options)` draws a combobox. It draws only the options in view, and keeps its choice in `state`. */
const COMBO = `<body><script>
  const state = {};
  const depots = (count) => Array.from({ length: count }, (_, at) => 'Depot ' + (at + 1));
  function combo(name, { all = depots(12), chosen = [], multiple, searches, collapses, rejects, highlights, byKey, hint = '' }) {
    document.body.insertAdjacentHTML('beforeend', \`<div style="position:relative;margin:8px"><span></span>
      <input role=combobox aria-label=\${name} aria-controls=list\${name} aria-describedby=hint\${name} aria-expanded=false
        \${searches ? '' : 'readonly'}><small id=hint\${name}>\${hint}</small>
      <div role=listbox id=list\${name} hidden
        style="position:absolute;z-index:1;background:white;width:200px;height:100px;overflow:auto"></div></div>\`);
    const [tags, field, , list] = document.body.lastElementChild.children;
    state[name] = chosen;
    function draw() {
      const texts = collapses && state[name].length > 1 ? [state[name][0], '+' + (state[name].length - 1)] : state[name];
      tags.innerHTML = texts.map((text) => '<div style="display:inline-block">' + text + '</div>').join('');
      const offered = searches ? all.filter((label) => label.includes(field.value)).slice(0, 3) : all;
      if (highlights) field.setAttribute('aria-activedescendant', name + offered[0].at(-1));
      const first = Math.floor(list.scrollTop / 20);
      const rows = offered.slice(first, first + 6).map((label) =>
        \`<div role=option id="\${name + label.at(-1)}" aria-selected=\${highlights ? label === offered[0] : state[name].includes(label)} style="height:20px">\${label}</div>\`);
      list.innerHTML = \`<div style="box-sizing:border-box;height:\${offered.length * 20}px;padding-top:\${first * 20}px">\${rows.join('')}</div>\`;
    }
    const show = (open) => { list.hidden = !open; field.ariaExpanded = open; draw(); };
    field.onclick = () => show(!byKey);
    field.oninput = () => setTimeout(show, 20, true);
    field.onkeydown = ({ key }) => /Escape|ArrowDown/.test(key) && show(key !== 'Escape');
    field.onblur = () => { field.value = ''; show(false); };
    list.onscroll = draw;
    list.onmousedown = (event) => event.preventDefault();
    list.onclick = ({ target: { textContent: label } }) => {
      const others = state[name].filter((each) => each !== label);
      const toggled = others.length < state[name].length ? others : [...others, label];
      if (!rejects) state[name] = multiple ? toggled : [label];
      field.value = rejects ? label : '';
      show(!!multiple);
    };
    draw();
  }</script>`;

test('type accepts a field that reformats, and fails on one that cuts, undoes or rounds', async ({ open }) => {
  const { type } = await widgets(
    open,
    `<input aria-label=Phone oninput="value = value.replace(/^(\\d{3})(\\d{3})(\\d{4})$/, '($1) $2-$3')">
    <input aria-label=Short maxlength=3><input aria-label=Locked value=old oninput="setTimeout(() => (value = 'old'), 20)">
    <input aria-label=Count role=spinbutton onblur="value = Math.min(value, 10)">`,
  );
  expect(await type('Phone', '5551234567')).toMatchObject({
    message: 'Typed into textbox "Phone". It now holds "(555) 123-4567".',
  });
  expect(await type('Short', 'abcd')).toMatchObject(refused('holds "abc"'));
  expect(await type('Locked', 'new')).toMatchObject(refused('holds "old"'));
  expect(await type('Count', '50')).toMatchObject(refused('holds "10"'));
});

test('type fills a split code, an editor that closes brackets, and a slider', async ({ open, page }) => {
  const { type } = await widgets(
    open,
    `<p><input aria-label=Code maxlength=1>${'<input maxlength=1>'.repeat(3)}</p>
    <pre id=editor contenteditable role=textbox aria-label=Source onkeydown="event.key === '(' && append(')')">old</pre>
    <div id=level role=slider tabindex=0 aria-label=Level aria-valuemin=0 aria-valuemax=50 aria-valuenow=0
      onkeydown="ariaValueNow -= { ArrowRight: -5, ArrowLeft: 5 }[event.key] ?? 0">Level</div>`,
  );
  expect(await type('Code', '4071')).toEqual(done);
  expect(await page.$$eval('input', (boxes) => boxes.map(({ value }) => value))).toEqual(['4', '0', '7', '1']);
  expect(await type('Code', '40719')).toMatchObject(refused('holds "4071"'));
  expect(await type('Source', 'f(1)\ng(2)')).toEqual(done);
  expect(await page.innerText('#editor')).toBe('f(1)\ng(2)');
  expect(await type('Level', '15')).toEqual(done);
  expect(await page.getAttribute('#level', 'aria-valuenow')).toBe('15');
  expect(await type('Level', '17')).toMatchObject(refused('not 17'));
});

test('a secret that a field has cut is not quoted', async ({ open }) => {
  const { type, text } = await widgets(open, '<input aria-label=Short maxlength=9>');
  const result = await type('Short', '{{password}}');
  expect(result).toMatchObject(refused('holds 9 characters'));
  expect(JSON.stringify([result, await text()])).not.toContain('w0r');
});

test('a native select takes a list or a secret, and refuses twins and an undone choice', async ({ open, page }) => {
  const { select } = await widgets(
    open,
    `<select id=sizes aria-label=Sizes multiple><option selected>S<option>M<option>L</select>
    <select id=word aria-label=Word><option>None<option>${PASSWORD}</select>
    <select id=town aria-label=Town><optgroup label=Maine><option value=1>Portland<optgroup label=Oregon><option value=2>Portland</select>
    <select aria-label=Plan onchange="setTimeout(() => (selectedIndex = 0), 20)"><option>Free<option>Pro</select>`,
  );
  await select('Sizes', ['M', 'L']);
  expect(await page.$$eval('#sizes :checked', (options) => options.map(({ text }) => text))).toEqual(['M', 'L']);
  expect((await select('Word', '{{password}}')).message).toBe('Selected "{{password}}" in combobox "Word".');
  expect(await page.inputValue('#word')).toBe(PASSWORD);
  expect(await select('Town', 'Portland')).toMatchObject(refused('"Oregon > Portland"'));
  await select('Town', 'Oregon > Portland');
  expect(await page.inputValue('#town')).toBe('2');
  expect(await select('Plan', 'Pro')).toMatchObject(refused('holds "Free"'));
  expect(await select('Plan', ['Free', 'Pro'])).toMatchObject(refused('takes one option'));
});

test('select searches or scrolls a combobox, and is not misled by a hint or by left-over text', async ({
  open,
  page,
}) => {
  const { select } = await widgets(
    open,
    `${COMBO}<script>combo('Long', {}); combo('Search', { searches: true, all: depots(500) });
    combo('Fixed', { rejects: true, hint: 'Popular: Depot 2, Depot 3' })</script>`,
  );
  expect(await select('Long', 'Depot 11')).toEqual(done);
  expect(await select('Search', 'Depot 412')).toEqual(done);
  expect(await select('Search', 'Harbour')).toMatchObject(refused('has no option "Harbour"'));
  expect(await select('Fixed', 'Depot 2')).toMatchObject(refused('not confirmed'));
  expect(await page.evaluate('state')).toEqual({ Long: ['Depot 11'], Search: ['Depot 412'], Fixed: [] });
});

test('a multi-select keeps what is already chosen, and a list leaves exactly its options', async ({ open, page }) => {
  const { select } = await widgets(
    open,
    `${COMBO}<script>const both = { multiple: true, all: depots(4), chosen: depots(2) };
    combo('Tags', both); combo('Counted', { ...both, collapses: true })</script>`,
  );
  for (const name of ['Tags', 'Counted']) {
    expect(await select(name, 'Depot 2')).toEqual(done);
    expect(await page.evaluate(`state.${name}`)).toEqual(['Depot 1', 'Depot 2']);
    expect(await select(name, ['Depot 1', 'Depot 4'])).toEqual(done);
    expect(await page.evaluate(`state.${name}`)).toEqual(['Depot 1', 'Depot 4']);
  }
});

test('an option that is marked only because it is highlighted is not taken to be chosen', async ({ open, page }) => {
  const { select } = await widgets(
    open,
    `${COMBO}<script>combo('Tags', { multiple: true, highlights: true })</script>`,
  );
  expect(await select('Tags', ['Depot 1', 'Depot 2'])).toEqual(done);
  expect(await page.evaluate('state.Tags')).toEqual(['Depot 1', 'Depot 2']);
});

test('a dropdown that a click does not open is opened with a key', async ({ open, page }) => {
  const { select } = await widgets(open, `${COMBO}<script>combo('Depot', { byKey: true })</script>`);
  expect(await select('Depot', 'Depot 2')).toEqual(done);
  expect(await page.evaluate('state.Depot')).toEqual(['Depot 2']);
});

const version1 = (browser) => (action, name, fields, mayFail) =>
  browser.act({ action, ...(name && { target: { name } }), ...fields }, { exactMatching: false, mayFail });

test('in version 1, a select that may fail leaves an undrawn option to the steps after it', async ({ open, page }) => {
  const { browser } = await open(`${COMBO}<script>combo('Tags', { multiple: true })</script>`);
  const step = version1(browser);
  expect(await step('select', 'Tags', { option: 'Depot 11' }, true)).toMatchObject(refused('set version: 2'));
  expect(await step('scroll', 'Depot 3', { to: 'bottom' })).toEqual(done);
  expect(await step('click', 'Depot 11')).toEqual(done);
  expect(await step('select', 'Tags', { option: 'Depot 12' }, true)).toEqual(done);
  expect(await step('select', 'Tags', { option: 'Depot 1' })).toEqual(done);
  expect(await page.evaluate('state.Tags')).toEqual(['Depot 11', 'Depot 12', 'Depot 1']);
});

test('in version 1, a step may go on in the list of the select before it', async ({ open, page }) => {
  const { browser } = await open(
    `${COMBO}<script>combo('Tags', { multiple: true });
    addEventListener('keydown', ({ key }) => key === 'Escape' && (state.hadList = !listTags.hidden), true);
    </script><button onclick="state.saved = true">Save</button>`,
  );
  const step = version1(browser);
  await step('select', 'Tags', { option: 'Depot 1' });
  await step('wait', undefined, { text: 'Depot 1' });
  expect(await step('click', 'Depot 2')).toEqual(done);

  await step('select', 'Tags', { option: 'Depot 3' });
  await page.evaluate('state.hadList = false');
  await step('press', undefined, { key: 'Escape' });
  expect(await page.evaluate('state.hadList')).toBe(true);

  // An open list would cover this button.
  await step('select', 'Tags', { option: 'Depot 4' });
  expect(await step('click', 'Save')).toEqual(done);
  expect(await page.evaluate('state')).toMatchObject({ Tags: [1, 2, 3, 4].map((at) => `Depot ${at}`), saved: true });
});

test('in version 1, a list that alone shows its choice stays open for its Apply button', async ({ open, page }) => {
  const { browser } = await open(`<button id=face aria-expanded=false onclick="show(true)">Status</button>
    <div id=popup hidden><div role=listbox aria-multiselectable=true><div role=option id=paid onclick="ariaSelected = true">Paid</div></div>
    <button onclick="document.title = paid.ariaSelected">Apply</button></div><script>
    const show = (open) => { popup.hidden = !open; face.ariaExpanded = open; paid.ariaSelected = false };
    onkeydown = ({ key }) => key === 'Escape' && show(false)</script>`);
  const step = version1(browser);
  expect(await step('select', 'Status', { option: 'Paid' })).toEqual(done);
  expect(await step('click', 'Apply')).toEqual(done);
  expect(await page.title()).toBe('true');
});

test("a menu's command runs once, and a menu that shows a choice must confirm it", async ({ open, page }) => {
  const menu = (name, shows) => `<button aria-label=${name} aria-expanded=false
      onclick="nextElementSibling.hidden = false; ariaExpanded = true">${shows}</button>
    <div role=menu hidden onclick="document.title += event.target.textContent; hidden = true; previousElementSibling.ariaExpanded = false">
      <div role=menuitem>Archive</div><div role=menuitem>Export</div></div>`;
  const { select } = await widgets(open, menu('Actions', 'Actions') + menu('Mode', 'Archive'));
  expect(await select('Actions', 'Export')).toEqual(done);
  expect(await page.title()).toBe('Export');
  await expect(page.getByRole('menu')).toHaveCount(0);
  expect(await select('Mode', 'Export')).toMatchObject(refused('not confirmed'));
});

test('check sets a box whatever it was, and fails if the page undoes it', async ({ open, page }) => {
  const { check } = await widgets(
    open,
    `<input type=checkbox id=paid aria-label=Paid checked><input type=checkbox aria-label=Locked onclick="return false">
    <button id=mail role=switch aria-checked=false onclick="ariaChecked = ariaChecked === 'false'">Mail</button>
    <input type=checkbox id=stale aria-label=Stale aria-checked=false checked><button>Plain</button>`,
  );
  expect((await check('Paid', true)).message).toContain('already checked');
  await check('Paid', 'no');
  await check('Mail', true);
  await check('Stale', false);
  expect(await page.evaluate('[paid.checked, mail.ariaChecked, stale.checked]')).toEqual([false, 'true', false]);
  expect(await check('Locked', true)).toMatchObject(refused('but is unchecked'));
  expect(await check('Paid', 'maybe')).toMatchObject(refused('not "maybe"'));
  expect(await check('Plain', true)).toMatchObject(refused('does not say whether it is checked'));
});

test('press fails on a target that cannot take the focus, and no key goes elsewhere', async ({ open, page }) => {
  const { act } = await open('<input autofocus><div onclick="">Card</div>');
  expect(await act('press', { key: 'x', target: { name: 'Card' } })).toMatchObject(refused('cannot take the focus'));
  expect(await page.inputValue('input')).toBe('');
});

test('drag moves an item to the place of another, and fails if nothing moves', async ({ open, page }) => {
  const { act } = await open(`<ul ondragstart="window.held = event.target" ondragover="return false"
    ondrop="event.target.after(held)"><li draggable=true>One<li>Two<li>Three</ul>`);
  const drag = (from, to) => act('drag', { target: { name: from }, to: { name: to } });
  expect(await drag('One', 'Three')).toEqual(done);
  expect(await page.innerText('ul')).toBe('Two\nThree\nOne');
  expect(await drag('Two', 'One')).toMatchObject(refused('nothing moved'));
});

test('scroll goes sideways, and says when it is at the edge', async ({ open }) => {
  const { act } = await open('<div style="width:300px;overflow:auto"><p style="width:500px">Wide</p></div>');
  const scroll = async (to) => (await act('scroll', { to, target: { name: 'Wide' } })).message;
  expect(await scroll('left')).toBe('Nothing moved: it is at the left edge.');
  expect(await scroll('right')).toBe('Scrolled: now at the right edge.');
});
