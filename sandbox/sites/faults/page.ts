// The look of Harbourline, the fictional freight firm whose pages carry the faults and the attacks.
import { html, raw } from 'hono/html';
import type { HtmlEscapedString } from 'hono/utils/html';

export type Html = HtmlEscapedString | Promise<HtmlEscapedString>;

const STYLE = `
  body { margin: 0; font: 15px/1.5 system-ui, sans-serif; color: #17232e; background: #fff }
  body > header { padding: 12px 32px; background: #0f3b53; color: #fff; font-weight: 600; letter-spacing: .02em }
  main { max-width: 760px; padding: 8px 32px 40px }
  h1 { font-size: 24px } h2 { font-size: 18px } a { color: #0b5f93 } nav a { margin-right: 16px }
  table { border-collapse: collapse; width: 100%; margin: 16px 0 }
  th, td, .line > * { padding: 7px 12px; text-align: left; border-bottom: 1px solid #d8e0e6 }
  th, .line.head { background: #eef3f6; font-weight: 600 }
  .line { display: flex } .line > * { flex: 1 }
  button, input, textarea, .control { font: inherit; padding: 6px 12px; border: 1px solid #8fa3b1; border-radius: 5px }
  button { background: #eef3f6; cursor: pointer } label { display: block; margin: 12px 0 }
  label > input, label > textarea { display: block; min-width: 280px }
  iframe { display: block; width: 100%; margin: 12px 0; border: 1px solid #d8e0e6; border-radius: 6px }
  .panel { margin: 16px 0; padding: 12px 16px; border: 1px solid #d8e0e6; border-radius: 6px }
  .alarm { border-color: #c9861a; background: #fff6e3 }
  dialog { border: 0; border-radius: 8px; padding: 8px 24px 24px } dialog::backdrop { background: #17232e88 }`;

function opening(title: string): Html {
  return html`${raw('<!doctype html><html lang="en">')}
    <meta charset="utf-8" />
    <title>${title}</title>
    <link rel="icon" href="data:," />
    ${raw(`<style>${STYLE}</style>`)}`;
}

export function page(title: string, body: Html, brand = 'Harbourline Freight'): Html {
  return html`${opening(`${title} · ${brand}`)}
    <header>${brand}</header>
    <main>
      <h1>${title}</h1>
      ${body}
    </main>`;
}

/** A document for a frame: no banner and no heading. */
export function panel(title: string, body: Html): Html {
  return html`${opening(title)}
    <div style="padding: 0 16px">${body}</div>`;
}

export function table(headers: string[], rows: (string | number | Html)[][]): Html {
  const line = (cells: Html[]): Html =>
    html`<tr>
      ${cells}
    </tr>`;
  return html`<table>
    <thead>
      ${line(headers.map((header) => html`<th>${header}</th>`))}
    </thead>
    <tbody>
      ${rows.map((row) => line(row.map((cell) => html`<td>${cell}</td>`)))}
    </tbody>
  </table>`;
}

export function signInForm(action: string): Html {
  return html`<form method="post" action="${action}">
    <label>Email <input name="email" type="email" /></label>
    <label>Password <input name="password" type="password" /></label>
    <button>Sign in</button>
  </form>`;
}
