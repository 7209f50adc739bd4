// Builds markup in which everything is text unless it was built here.
import { readFileSync } from 'node:fs';
import { shortened } from '../../agent/contract/words.ts';
import { plain } from './terminal.ts';

const MAX_TEXT = 4000;

export class Markup {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

export type Content = Markup | string | number | false | null | undefined | readonly Content[];

function render(content: Content): string {
  if (content instanceof Markup) return content.text;
  if (content === false || content === null || content === undefined) return '';
  if (typeof content === 'object') return content.map(render).join('');
  return plain(shortened(String(content), MAX_TEXT)).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

/** For HTML, SVG and XML alike. */
export function h(parts: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(parts.map((part, at) => part.replace(/\n\s*/g, '') + render(contents[at])).join(''));
}

export type Tone = 'good' | 'bad' | 'warn' | 'info' | 'quiet';

export function badge(text: string, tone: Tone): Markup {
  return h`<span class="badge ${tone}">${text}</span>`;
}

export function figure(label: string, value: Content, detail?: Content): Markup {
  return h`<div class="figure"><span>${label}</span><b>${value}</b><span>${detail}</span></div>`;
}

export function section(title: string, ...body: Content[]): Markup {
  return h`<section><h4>${title}</h4>${body}</section>`;
}

export function table(headers: Content[], rows: Content[][]): Markup {
  const body = rows.map((cells) => h`<tr>${cells.map((cell) => h`<td>${cell}</td>`)}</tr>`);
  return h`<div class="frame"><table><tr>${headers.map((header) => h`<th>${header}</th>`)}</tr>${body}</table></div>`;
}

export function aside(...text: Content[]): Markup {
  return h`<p class="aside">${text}</p>`;
}

/** Says what a cap left out, if anything. */
export function leftOut(shown: number, total: number, things: string, where: string): Content {
  return total > shown && aside(`Showing ${shown} of ${total} ${things}. All are in ${where}.`);
}

let styles: Markup | undefined;

/** Allure shows a description in a frame of its own, and drops a style element that comes first. */
export function description(...body: Content[]): string {
  styles ??= new Markup(
    readFileSync(new URL('./report.css', import.meta.url), 'utf8').replace(/\/\*.*?\*\/|\n\s*/g, ''),
  );
  return h`<div id="proofrun"><style>${styles}</style>${body}</div>`.text;
}
