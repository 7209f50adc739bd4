// A repository's contributors: cards that arrive a few at a time behind "Load more".
import { html, raw } from 'hono/html';
import { readRecords } from '../../data.ts';
import type { Html } from '../../layout.ts';

const CONTRIBUTORS = readRecords<'owner' | 'login' | 'commits' | 'added' | 'removed'>(
  new URL('./contributors.csv', import.meta.url),
);
const BATCH = 4;

const LOAD_MORE = raw(`<script>
  const list = document.querySelector('#people');
  const more = document.querySelector('#more');
  more.onclick = async () => {
    more.disabled = true;
    const response = await fetch('?from=' + list.children.length);
    list.insertAdjacentHTML('beforeend', await response.text());
    more.disabled = false;
    more.hidden = list.children.length >= list.dataset.total;
  };
</script>`);

const of = (owner: string): typeof CONTRIBUTORS => CONTRIBUTORS.filter((each) => each.owner === owner);
const count = (digits: string): string => Number(digits).toLocaleString('en-US');

export function contributorCards(owner: string, from: number): Html {
  const cards = of(owner)
    .slice(from, from + BATCH)
    .map(
      ({ login, commits, added, removed }) =>
        html`<li class="card person">
          <h3>${login}</h3>
          <p class="commits">${count(commits)} ${commits === '1' ? 'commit' : 'commits'}</p>
          <span class="badge good">${count(added)} lines added</span>
          <span class="badge bad">${count(removed)} removed</span>
        </li>`,
    );
  return html`${cards}`;
}

export function contributorsView(owner: string): Html {
  const total = of(owner).length;
  return html`<h1>Contributors</h1>
    <ul id="people" class="plain grid" data-total="${total}">
      ${contributorCards(owner, 0)}
    </ul>
    <button id="more" class="quiet" ${total > BATCH ? '' : 'hidden'}>Load more</button>${LOAD_MORE}`;
}
