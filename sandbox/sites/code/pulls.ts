// Pull requests as the code host shows them. Only a pull request's own page says who merged it.
import { html } from 'hono/html';
import { readRecords, showDate } from '../../data.ts';
import type { Html } from '../../layout.ts';

type Field = 'owner' | 'number' | 'state' | 'opened' | 'closed' | 'author' | 'mergedBy' | 'title' | 'description';
type Pull = Record<Field, string>;

export const PULLS: Pull[] = readRecords(new URL('./pulls.csv', import.meta.url));
const TONES: Record<string, string> = { merged: 'good', closed: 'bad' };

const badge = ({ state }: Pull): Html => html`<span class="badge ${TONES[state]}">${state}</span>`;

export function pullList(pulls: Pull[]): Html {
  const items = pulls.map((pull) => {
    const event = pull.closed
      ? `was ${pull.state} on ${showDate(pull.closed)}`
      : `was opened on ${showDate(pull.opened)}`;
    return html`<li class="card pull">
      <a href="/code/${pull.owner}/lantern/pull/${pull.number}">${pull.title}</a> ${badge(pull)}
      <p class="muted">#${pull.number} by ${pull.author} ${event}</p>
    </li>`;
  });
  return html`<ul class="plain">
    ${items}
  </ul>`;
}

export function pullView(pull: Pull): Html {
  const ending = pull.mergedBy ? html`<b>${pull.mergedBy}</b> merged this into main` : 'Closed without merging';
  return html`<h1>${pull.title} <span class="muted">#${pull.number}</span></h1>
    <p>${badge(pull)} Opened by <b>${pull.author}</b> on ${showDate(pull.opened)}</p>
    <div class="split">
      <div>
        <article class="card">
          <h2>Description</h2>
          <p>${pull.description}</p>
        </article>
        <section class="card">
          <h2>Checks</h2>
          <p>Build, lint and tests passed on Linux, macOS and Windows.</p>
        </section>
        ${pull.closed && html`<p class="card">${ending} on ${showDate(pull.closed)}</p>`}
      </div>
      <dl class="card" style="display: grid">
        <dt>Base</dt>
        <dd>main</dd>
        <dt>Branch</dt>
        <dd>${pull.author}/patch</dd>
      </dl>
    </div>`;
}
