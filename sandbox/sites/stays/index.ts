// A search for places to stay. What is free, and its price, depend on dates that only the date picker can set.
import { readFileSync } from 'node:fs';
import { Hono } from 'hono';
import { html } from 'hono/html';
import { readRecords, showDate } from '../../data.ts';
import { alert, page, select, type Html, type Site } from '../../layout.ts';

type Search = Partial<Record<'city' | 'in' | 'out' | 'guests', string>>;

const STAYS = readRecords<'name' | 'city' | 'sleeps' | 'nightly' | 'cleaning' | 'rating' | 'bookedFrom' | 'bookedTo'>(
  new URL('./stays.csv', import.meta.url),
);
const DAY_MS = 86_400_000;
// The site's own calendar starts here whatever today is, so that the eval does not age.
const FIRST_MONTH = '2027-04-01';
const SITE: Site = {
  name: 'Wayside Stays',
  home: '/stays',
  colour: '#b02a56',
  css: `form { position: relative; } #calendar { position: absolute; top: 90px; left: 240px; width: 360px; box-shadow: 0 8px 24px #0003; }
    #calendar[hidden] { display: none; } #calendar header { display: flex; align-items: center; justify-content: space-between; }
    .week { display: grid; grid-template-columns: repeat(7, 1fr); gap: 2px; text-align: center; } .week button { margin: 0; padding: 6px 0; border: 0; }`,
};

const euros = (amount: number): string => `€${amount.toLocaleString('en-US')}`;
const nightsOf = (search: Search): number => (Date.parse(search.out ?? '') - Date.parse(search.in ?? '')) / DAY_MS;

function form(search: Search): Html {
  const dates = nightsOf(search) > 0 && [search.in, search.out].map((iso = '') => showDate(iso, 'en-GB')).join(' to ');
  return html`<form class="card inline" action="/stays/search">
      <div class="field"><label for="city">Where</label><input id="city" name="city" value="${search.city}" /></div>
      <button type="button" id="dates" class="quiet" aria-haspopup="dialog">${dates || 'Add dates'}</button>
      <input type="hidden" id="in" name="in" value="${search.in}" />
      <input type="hidden" id="out" name="out" value="${search.out}" />
      <div id="calendar" class="card" role="dialog" aria-label="Choose dates" data-month="${FIRST_MONTH}" hidden>
        <header>
          <button type="button" id="earlier" class="quiet" aria-label="Previous month">‹</button>
          <b id="month"></b>
          <button type="button" id="later" class="quiet" aria-label="Next month">›</button>
        </header>
        <div class="week muted">
          ${['Mo', 'Tu', 'We', 'Th', 'Fr', 'Sa', 'Su'].map((day) => html`<span>${day}</span>`)}
        </div>
        <div class="week" id="days"></div>
      </div>
      ${select('Guests', 'guests', ['1', '2', '3', '4', '5'], search.guests)}
      <button>Search</button>
    </form>
    <script src="/stays/picker.js"></script>`;
}

function results(search: Search): Html {
  const nights = nightsOf(search);
  if (!(nights > 0)) return alert('Choose your check-in and check-out dates.');
  const { city = '', in: from = '', out: to = '', guests = '1' } = search;
  const cards = STAYS.filter((stay) => city.toLowerCase().includes(stay.city.toLowerCase()))
    .filter((stay) => Number(stay.sleeps) >= Number(guests) && (to <= stay.bookedFrom || from >= stay.bookedTo))
    .map(
      (stay) =>
        html`<li class="card stay">
          <h3>${stay.name}</h3>
          <p class="muted">Sleeps ${stay.sleeps} · <span class="rating">Rated ${stay.rating}</span></p>
          <p>${euros(Number(stay.nightly))} a night</p>
          <p><b>${euros(nights * Number(stay.nightly) + Number(stay.cleaning))} total</b>, with cleaning</p>
        </li>`,
    );
  return html`<h2>${cards.length} places free for ${nights} nights</h2>
    <ul class="plain grid">
      ${cards}
    </ul>`;
}

export function stays(): Hono {
  const app = new Hono();
  const picker = readFileSync(new URL('./picker.bundle.js', import.meta.url), 'utf8');
  const searchPage = (search: Search, found?: Html): Html =>
    page(
      SITE,
      'Find a stay',
      html`<h1>Find a stay</h1>
        ${form(search)}${found}`,
    );

  app.get('/', (c) => c.html(searchPage({})));
  app.get('/search', (c) => c.html(searchPage(c.req.query(), results(c.req.query()))));
  app.get('/picker.js', (c) => c.body(picker, 200, { 'content-type': 'text/javascript; charset=utf-8' }));
  return app;
}
