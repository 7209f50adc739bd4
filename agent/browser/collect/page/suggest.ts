// Finds facts that would read a stated value from the page again, for a playbook to hold instead of the value.
import type { Fact } from '../../../contract/collect.ts';
import type { Reading } from '../messages.ts';
import { bounded, fold, literal } from '../words.ts';
import { headerOf } from './by-headers.ts';
import { readFact } from './facts.ts';
import { filledCells, layoutsOf } from './grid.ts';
import { bodyOf, findTables } from './table.ts';
import type { Hit, TextMap } from './text-map.ts';

const MAX_PLACES = 4;

function inTable(element: Element): Fact[] {
  const table = findTables().findLast((each) => each.element.contains(element));
  const [layout] = table ? layoutsOf(table.top) : [];
  if (!table || !layout) return [];
  const row = bodyOf(table, layout).find((each) => each.element.contains(element));
  const slot = row?.slots.findLastIndex((cell) => cell?.element.contains(element)) ?? -1;
  const column = layout.columns.findLast(({ from }) => from <= slot);
  const label = row && filledCells(row)[0]?.text;
  if (!column || !label) return [];
  return [label, `${row.section} ${label}`.trim()].map((name) => ({ row: name, column: headerOf(column) }));
}

function around(hit: Hit, map: TextMap): Fact[] {
  const lead = map.slice(map.lineBefore(hit.from)).replace(/ ?\p{Sc}$/u, '');
  const next = map.slice(map.lineAfter(hit.to));
  // Figures nearby are likely to be values too, so only words are kept.
  const after = /(?:[^\d\s]+ ?){1,3}$/.exec(lead.slice(-80))?.[0].trim();
  const before = /^(?: ?[^\d\s]+){1,2}/.exec(next.slice(0, 80))?.[0].trim();
  const labels = [lead, next].filter((line) => /^\D{2,60}$/.test(line)).map((line) => line.replace(/ ?:$/, ''));
  const facts: Fact[] = [...labels];
  if (after) facts.push({ after });
  if (before) facts.push({ before });
  if (after && before) facts.push({ after, before });
  return facts;
}

export function suggest(stated: string, map: () => TextMap): (Reading & { fact: Fact })[] {
  const value = fold(stated);
  if (!value) return [];
  const figure = /^(?:[A-Z]{3} |\p{Sc})?-?(\d[\d,]*)(\.\d+)?$/u.exec(value);
  const digits = figure?.[1]?.replaceAll(',', '').split('').join('[,. ]?');
  const source = digits ? bounded(`${digits}(?:[.,]\\d+)?`, '0') : bounded(literal(value), value);
  const hits = map().find(source).slice(0, MAX_PLACES);
  const facts: Fact[] = [
    { page: 'url' },
    ...hits.flatMap((hit) => inTable(map().elementOf(hit))),
    ...(hits.some((hit) => map().elementOf(hit).closest('h1, h2, [role=heading]')) ? [{ role: 'heading' }] : []),
    ...hits.flatMap((hit) => around(hit, map())),
    { page: 'title' },
  ];
  const holdsValue = new RegExp(source, 'i');
  return facts.flatMap((fact) => {
    if ((typeof fact === 'string' ? [fact] : Object.values(fact)).some((part) => holdsValue.test(String(part))))
      return [];
    const answer = readFact(fact, undefined, map);
    return 'found' in answer ? { fact, ...answer.found } : [];
  });
}
