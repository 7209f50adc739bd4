// The frame that the sandbox's sites share: a header, a stylesheet, and a footer that marks the data as a sample.
import { readFileSync } from 'node:fs';
import { html, raw } from 'hono/html';

export type Html = ReturnType<typeof html>;

export interface Site {
  name: string;
  home: string;
  colour: string;
  /** The header's links, from label to address. */
  nav?: Record<string, string>;
  /** Replaces the footer, on a site where some of the data is real. */
  footer?: string;
  css?: string;
}

const STYLE = readFileSync(new URL('./layout.css', import.meta.url), 'utf8');
const SAMPLE = 'Sample data. The companies, people and figures on this site are invented.';

export function page(site: Site, title: string, body: Html): Html {
  const links = Object.entries(site.nav ?? {}).map(([label, href]) => html`<a href="${href}">${label}</a>`);
  return html`<!doctype html>
    <html lang="en" style="--brand: ${site.colour}">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>${title} · ${site.name}</title>
        <link rel="icon" href="data:," />
        ${raw(`<style>${STYLE}${site.css ?? ''}</style>`)}
      </head>
      <body>
        <header class="top">
          <a class="brand" href="${site.home}">${site.name}</a>
          <nav aria-label="Main">${links}</nav>
        </header>
        <main>${body}</main>
        <footer>${site.footer ?? SAMPLE}</footer>
      </body>
    </html>`;
}

/** A table with one header row. Columns from `numericFrom` on are set to the right. */
export function table(headers: string[], rows: unknown[][], numericFrom = headers.length): Html {
  const align = (index: number): string => (index >= numericFrom ? 'number' : '');
  const cells = (row: unknown[]): Html[] => row.map((cell, index) => html`<td class="${align(index)}">${cell}</td>`);
  return html`<table>
    <thead>
      <tr>
        ${headers.map((header, index) => html`<th scope="col" class="${align(index)}">${header}</th>`)}
      </tr>
    </thead>
    <tbody>
      ${rows.map(
        (row) =>
          html`<tr>
            ${cells(row)}
          </tr>`,
      )}
    </tbody>
  </table>`;
}

export function select(label: string, name: string, options: string[], chosen?: string): Html {
  const items = options.map((option) => html`<option ${option === chosen ? 'selected' : ''}>${option}</option>`);
  return html`<div class="field">
    <label for="${name}">${label}</label
    ><select id="${name}" name="${name}">
      ${items}
    </select>
  </div>`;
}

export function alert(message?: string): Html {
  return message ? html`<p class="alert" role="alert">${message}</p>` : html``;
}
