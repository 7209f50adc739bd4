// A news front page in Hacker News's markup: nested layout tables, and two rows to a story. The stories are invented.
import { Hono } from 'hono';
import { html } from 'hono/html';
import { readRecords } from '../../data.ts';
import { page, type Html, type Site } from '../../layout.ts';

const STORIES = readRecords<'id' | 'title' | 'url' | 'points' | 'by' | 'age' | 'comments'>(
  new URL('./stories.csv', import.meta.url),
);
type Story = (typeof STORIES)[number];

const PAGE_SIZE = 10;
const SITE: Site = {
  name: 'Sandbox News',
  home: '/hn/news',
  colour: '#c2500a',
  css: `table, td { padding: 0 3px; border: 0; background: #f6f6ef; } #hnmain > tbody > tr > td { padding: 12px; }
    .title a { color: #000; } .title a, .subtext a { text-decoration: none; } td.title:first-child { width: 32px; text-align: right; }
    .subtext, .subtext a, .sitebit { color: #666; font-size: 12px; } .spacer { height: 6px; }`,
};

function subtext({ id, points, by, age, comments }: Story): Html {
  const posted = html`<span class="age"><a href="item?id=${id}">${age}</a></span>`;
  if (!points) return posted;
  return html`<span class="subline">
    <span class="score" id="score_${id}">${points} ${points === '1' ? 'point' : 'points'}</span> by
    <span class="hnuser">${by}</span> ${posted} |
    <a href="item?id=${id}">${comments === '0' ? 'discuss' : `${comments} comments`}</a>
  </span>`;
}

function storyRows(story: Story): Html {
  const { id, title, url } = story;
  const host = url && html`<span class="sitebit comhead"> (${new URL(url).host})</span>`;
  return html`<tr class="athing submission" id="${id}">
      <td class="title"><span class="rank">${STORIES.indexOf(story) + 1}.</span></td>
      <td class="title">
        <span class="titleline"><a href="${url || `item?id=${id}`}">${title}</a>${host}</span>
      </td>
    </tr>
    <tr>
      <td></td>
      <td class="subtext">${subtext(story)}</td>
    </tr>
    <tr class="spacer"></tr>`;
}

function listing(title: string, stories: Story[], more?: string): Html {
  const last =
    more &&
    html`<tr>
      <td></td>
      <td class="title"><a class="morelink" href="${more}">More</a></td>
    </tr>`;
  return page(
    SITE,
    title,
    html`<table id="hnmain">
      <tr>
        <td>
          <table>
            ${stories.map(storyRows)}${last}
          </table>
        </td>
      </tr>
    </table>`,
  );
}

export function hn(): Hono {
  const app = new Hono();
  app.get('/', (c) => c.redirect('/hn/news'));
  app.get('/news', (c) => {
    const number = Math.max(1, Math.trunc(Number(c.req.query('p'))) || 1);
    const end = number * PAGE_SIZE;
    const more = end < STORIES.length ? `news?p=${number + 1}` : undefined;
    return c.html(listing('Top stories', STORIES.slice(end - PAGE_SIZE, end), more));
  });
  app.get('/item', (c) => {
    const story = STORIES.find(({ id }) => id === c.req.query('id'));
    return story ? c.html(listing(story.title, [story])) : c.notFound();
  });
  return app;
}
