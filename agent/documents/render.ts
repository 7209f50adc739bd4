// Writes a document as text, for the planner or as evidence, and reads both forms back from a saved trial.
import { HEADING } from './marks.ts';
import { truncate } from '../contract/format.ts';
import type { Control, Document, Link } from './document.ts';

const MAX_NAME_LENGTH = 600;
const LINKS_HEADING = '\n\nLinks:\n';
/** Matches `[#`, also in full-width characters or with invisible characters between the two. */
const CONTROL_LOOKALIKE = /([[［][\s\p{Cf}\p{Mn}]*)([#＃﹟])/gu;
// oxlint-disable-next-line no-control-regex
const BRACKET_BEFORE_PLACE_MARKS = /([[［]\s*)([\x06\x0e\x0f]+)/g;

/** The planner takes `[#` for the start of a control, so the page's own text must never contain it. */
export function escapeControlMarks(text: string): string {
  return text.replace(CONTROL_LOOKALIKE, '$1\\$2');
}

export function describeControl({ role, name }: { role: string; name: string }): string {
  return name ? `${role} "${truncate(name, 80)}"` : role;
}

function renderText(text: string): string {
  // Paging removes the place marks later, which could join a `[` to a `#`. So they are moved in front of the bracket.
  return escapeControlMarks(text.replace(BRACKET_BEFORE_PLACE_MARKS, '$2$1').replaceAll(HEADING, '# '));
}

function renderControl({ id, role, name, state, href }: Control, withAddress: boolean): string {
  let words = escapeControlMarks(role);
  if (name) words += ` "${truncate(escapeControlMarks(name), MAX_NAME_LENGTH)}"`;
  if (state) words += ` ${escapeControlMarks(state)}`;
  if (href && withAddress) words += ` ${escapeControlMarks(href)}`;
  return `[#${id} ${words}]`;
}

/** The text with its controls, such as `[#3 button "Pay"]`. The place marks stay in it, because paging needs them. */
export function forPlanner({ segments }: Document, withAddresses = false): string {
  return segments
    .map((each) => (typeof each === 'string' ? renderText(each) : renderControl(each, withAddresses)))
    .join('');
}

/** The text in which the verifier looks for values: the document's words, and then a line for each link. */
export function forEvidence({ text, links }: Document): string {
  const lines = new Set(links.map(({ name, url }) => `${name} ${url}`.trim()));
  return lines.size > 0 ? text + LINKS_HEADING + [...lines].join('\n') : text;
}

/** The body of a `page-text` artifact, whichever kind of agent was shown the page. */
export function forPageArtifact(title: string, document: Document): string {
  return `${title}\n\n${forEvidence(document)}`;
}

/** Reads back what `forEvidence` wrote, as a `page-text` artifact stores it. */
export function parseEvidence(saved: string): { text: string; links: Link[] } {
  const textEnd = saved.lastIndexOf(LINKS_HEADING);
  if (textEnd < 0) return { text: saved, links: [] };
  const lines = saved.slice(textEnd + LINKS_HEADING.length).split('\n');
  const links = lines.map((line) => {
    const gap = line.lastIndexOf(' ');
    return { name: line.slice(0, Math.max(0, gap)), url: line.slice(gap + 1) };
  });
  return { text: saved.slice(0, textEnd), links };
}

/** Reads back the controls that `forPlanner` wrote, as an `observe` event stores them. */
export function parseControls(observation: string): { role: string; name: string }[] {
  return [...observation.matchAll(/\[#\d+ (\S+) "(.*?)"[ \]]/g)].map(([, role = '', name = '']) => ({ role, name }));
}
