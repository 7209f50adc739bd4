// Builds HTML in which every inserted value is escaped, so that text from a page cannot become markup.
import { truncate } from '../../agent/contract/format.ts';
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
  return plain(truncate(String(content), MAX_TEXT)).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

/** A template tag for HTML, SVG and XML. It escapes each value that is not Markup, and drops the template's line breaks. */
export function h(parts: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(parts.map((part, at) => part.replace(/\n\s*/g, '') + render(contents[at])).join(''));
}

export type Tone = 'good' | 'bad' | 'warn' | 'info' | 'quiet';

export const VERDICT_TONES = { pass: 'good', fail: 'bad', inconclusive: 'warn' } as const;

export function badge(text: string, tone: Tone): Markup {
  return h`<span class="badge ${tone}">${text}</span>`;
}

export function figure(label: string, value: Content, detail?: Content): Markup {
  return h`<div class="figure"><span>${label}</span><b>${value}</b><span>${detail}</span></div>`;
}

export function section(title: string, ...body: Content[]): Markup {
  return h`<section><h2>${title}</h2>${body}</section>`;
}

export function table(headers: Content[], rows: Content[][], kind = ''): Markup {
  const body = rows.map((cells) => h`<tr>${cells.map((cell) => h`<td>${cell}</td>`)}</tr>`);
  return h`<div class="frame" tabindex="0"><table class="${kind}"><tr>${headers.map((header) => h`<th>${header}</th>`)}</tr>${body}</table></div>`;
}

export function aside(...text: Content[]): Markup {
  return h`<p class="aside">${text}</p>`;
}

/** Returns a line such as "Showing 20 of 500 rows", or nothing if all are shown. */
export function leftOut(shown: number, total: number, things: string, where: string): Content {
  return total > shown && aside(`Showing ${shown} of ${total} ${things}. All are in ${where}.`);
}

/** Wraps a result's description in the element that our styles apply to. */
export function description(...body: Content[]): string {
  return h`<div id="proofrun">${body}</div>`.text;
}
