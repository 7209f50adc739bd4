// An invented basketball league's statistics: a search form with paged results.
import { Hono } from 'hono';
import { html } from 'hono/html';
import { readRecords } from '../../data.ts';
import { page, select, table, type Site } from '../../layout.ts';
import { paged } from '../../paging.ts';

const PLAYERS = readRecords<'season' | 'player' | 'team' | 'position' | 'games' | 'points' | 'assists' | 'threes'>(
  new URL('./players.csv', import.meta.url),
);
const SITE: Site = {
  name: 'Coastal League Stats',
  home: '/league',
  colour: '#9a3412',
  nav: { 'Player finder': '/league' },
};
const HEADERS = ['Player', 'Team', 'Pos', 'GP', 'PPG', 'APG', '3P%'];
const PAGE_SIZE = 4;

export function league(): Hono {
  const app = new Hono();

  app.get('/', (c) => {
    const { season, position = 'Any', points = '' } = c.req.query();
    const found = PLAYERS.filter((each) => each.season === season && Number(each.points) >= Number(points))
      .filter((each) => position === 'Any' || each.position === position)
      .sort((a, b) => Number(b.points) - Number(a.points));
    const { items, pager } = paged(c, found, PAGE_SIZE);
    const rows = items.map((p) => [p.player, p.team, p.position, p.games, p.points, p.assists, p.threes || '–']);
    const results = html`<h2>${found.length} players found</h2>
      ${table(HEADERS, rows, 3)} ${pager}
      <p class="muted">GP: games played. PPG: points per game. APG: assists per game. 3P%: three-point percentage.</p>`;
    const body = html`<h1>Player finder</h1>
      <form class="card inline" action="/league">
        ${select('Season', 'season', ['2025-26', '2024-25'], season)}
        ${select('Position', 'position', ['Any', 'Guard', 'Forward', 'Center'], position)}
        <div class="field">
          <label for="points">Minimum points per game</label>
          <input id="points" name="points" type="number" min="0" step="0.1" value="${points}" />
        </div>
        <button>Search</button>
      </form>
      ${season && results}`;
    return c.html(page(SITE, 'Player finder', body));
  });
  return app;
}
