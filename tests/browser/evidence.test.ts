// An agent with its own loop is verified on the same page text as an agent in ours, plus some attributes.
import { parseEvidence } from '#agent/documents/render';
import { recordPageText } from '#harness/stage/recorders/page-text';
import { expect, test } from './open.ts';

const PAGE = `<title>Bills</title><h1>Due</h1><p style="opacity:0">Transparent</p><a href=/terms>Terms</a>
  <table><tr><th>No.<th>Sum<tr><td>A-1<td>5</table><input aria-label=User value=ann><div id=host></div>
  <script>host.attachShadow({ mode: 'open' }).innerHTML = '<b>In a shadow</b>'</script>`;

async function record(context, hiddenText) {
  const saved = [];
  const flush = await recordPageText(context, {
    log: { save: ({ body }) => saved.push(body) },
    visits: { statusOf() {} },
    cleanup: { add() {} },
    onChange() {},
    hiddenText,
  });
  return { saved, flush };
}

for (const hiddenText of [false, true])
  test(`both kinds of agent save the same text with hiddenText ${hiddenText}`, async ({ open, context }) => {
    const { saved, flush } = await record(context, hiddenText);
    const { text, artifacts, journal } = await open(PAGE, { task: { hiddenText } });
    await text();
    await flush();
    expect(saved.at(-1)).toBe(journal.files.get(artifacts('page-text')[0].path).toString());
    expect(saved.at(-1).includes('Transparent')).toBe(hiddenText);
  });

test('the attributes and image addresses of visible elements are saved as text', async ({ open, context }) => {
  const { saved, flush } = await record(context);
  const { site } = await open(`<a href=/book title="The whole title">The wh…</a><time datetime=2024-03-05>Today</time>
    <a href=/book><img src=/cover.png alt=Cover aria-label=Front></a><p hidden title=Unseen>Closed</p><div id=host></div>
    <script>host.attachShadow({ mode: 'open' }).innerHTML = '<b aria-label="4 stars">****</b>'</script>`);
  await flush();
  const { text, links } = parseEvidence(saved.at(-1));
  const values = ['The whole title', '2024-03-05', `${site.url}/cover.png`, 'Cover', '4 stars'];
  expect(text.split('\n')).toEqual(expect.arrayContaining(values));
  expect(text).not.toContain('Unseen');
  expect(links.map(({ name }) => name)).toEqual(['The wh…', 'Front']);
});

test('text that a change of style reveals is sent without being asked for', async ({ open, page, context }) => {
  const { saved } = await record(context);
  await open(PAGE);
  await page.evaluate(() => (document.querySelector('p').style.opacity = '1'));
  await expect.poll(() => saved.join()).toContain('Transparent');
});
