// Reads one value from a PDF: by its label, by its row and column, or by the words around it.
import type { Fact } from '../../contract/collect.ts';
import type { Pdf } from '../../documents/pdf/model.ts';
import { textUnder } from '../grid/body.ts';
import { asPattern, collapseSpaces, listSome, patternSource, quote, wholeMatcher, withBoundaries } from '../match.ts';
import { expandFact, type FactQuery, type FactValue, type PageReply, type Problem } from '../messages.ts';
import { overlaps } from './header.ts';
import { valuesForLabel, type Labelled } from './labels.ts';
import { bodyOf, describeHeaders, doubtAbout, tablesNamed, unconfirmed } from './rows-reply.ts';
import { allHeaders, layoutOf, readTables } from './table.ts';

type Candidate = Labelled & { page: number; place: string };

function cutBetween(text: string, { after, before }: FactQuery): string | undefined {
  const source = (words: string): string =>
    withBoundaries(patternSource(collapseSpaces(words).replace(/^\*\s*|\s*(?<!\\)\*$/g, '')), collapseSpaces(words));
  const start = after ? `${source(after)}[\\s:：]*` : '^';
  const end = before ? `\\s*${source(before)}` : '$';
  return new RegExp(`${start}([^\\s:：].*?)${end}`, 'i').exec(text)?.[1]?.trim();
}

function findInTables(pdf: Pdf, { row = '', column = '' }: FactQuery, title?: string): Candidate[] | Problem {
  const [isColumn, isRow] = [wholeMatcher(column), wholeMatcher(row)];
  const headers = allHeaders(pdf).filter(({ columns }) => columns.some(({ label }) => isColumn(label)));
  const tables = tablesNamed(readTables(pdf, headers), title, true);
  const problem = tables.find((table) => table.problem)?.problem;
  if (problem) return unconfirmed(problem);
  return tables.flatMap((table) => {
    const layout = layoutOf(table.header);
    const rows = bodyOf(table).filter(({ cells }) => cells.some(({ text }) => text && isRow(text)));
    return rows.flatMap((each) =>
      layout.columns.flatMap((under) => {
        const { text, cells } = textUnder(each, under, layout);
        if (!isColumn(under.labels[0] ?? '') || cells.some(({ columns }) => columns > 1)) return [];
        const place = `table, row ${quote(row)}, column ${quote(under.labels[0] ?? '')}`;
        return { text, phrases: cells.flatMap(({ source }) => source.phrases), page: each.source.page, place };
      }),
    );
  });
}

function findCandidates(pdf: Pdf, query: FactQuery, title?: string): Candidate[] | Problem {
  const { row, column, after, before } = query;
  if (column !== undefined) return findInTables(pdf, query, title);
  const words = [after && `after ${quote(after)}`, before && `before ${quote(before)}`].filter(Boolean).join(' and ');
  return pdf.pages.flatMap((page, index) => {
    const everyPhrase = () =>
      page.lines.flatMap(({ phrases }) => phrases.map((each) => ({ ...each, phrases: [each] })));
    const values = row ? valuesForLabel(row, page) : everyPhrase();
    return values.map((value) => ({ ...value, page: index + 1, place: row ? `beside ${quote(row)}` : words }));
  });
}

export function readPdfFact(pdf: Pdf, url: string, fact: Fact, title?: string): PageReply<FactValue> {
  const query = expandFact(fact);
  const name = JSON.stringify(fact);
  if (query.page === 'url') return { found: { shown: url, place: "the PDF's url" }, rank: 0 };
  if (query.page || query.role || (query.column !== undefined && !query.row)) {
    const usable = 'a label, `row` with `column`, or `after` and `before`';
    return { kind: 'invalid', problem: `${name} cannot be read from a PDF. Give ${usable}.` };
  }
  const candidates = findCandidates(pdf, query, title);
  if ('problem' in candidates) return candidates;
  const found = candidates.flatMap((each) => {
    const text = query.after || query.before ? cutBetween(each.text, query) : each.text;
    return text === undefined ? [] : { ...each, text, place: `page ${each.page}, ${each.place}` };
  });
  if (found.length === 0) {
    const hint = query.column === undefined ? 'A label must match whole.' : describeHeaders(allHeaders(pdf));
    return { kind: 'missing', problem: `Nothing in the PDF fits ${name}. ${hint}` };
  }

  const listed = listSome(
    found.map(({ text, place }) => `${quote(text)} (${place})`),
    6,
  );
  const { nth = 1 } = query;
  const chosen = found.at(nth > 0 ? nth - 1 : nth);
  if (!chosen) return { kind: 'missing', problem: `${name} has only ${found.length} to pick from: ${listed}.` };
  if (query.nth === undefined && found.some(({ text }) => text !== chosen.text))
    return {
      kind: 'ambiguous',
      problem: `${name} fits several values. Be more exact, or pick with \`nth\`: ${listed}.`,
    };
  return doubtAbout(chosen.phrases, chosen.page) ?? { found: { shown: chosen.text, place: chosen.place }, rank: 0 };
}

/** Lists the labels that may lead to a stated value, each with what it reads. */
export function suggestPdfFacts(pdf: Pdf, value: string): (FactValue & { fact: Fact })[] {
  const labels = pdf.pages.flatMap(({ lines }) =>
    lines.flatMap(({ phrases }, row) =>
      phrases.flatMap((phrase, at) => {
        if (!phrase.text.includes(value)) return [];
        const above = lines[row - 1]?.phrases.find((each) => overlaps(each, phrase));
        return [/^(.+?)[:：]/.exec(phrase.text)?.[1], phrases[at - 1]?.text, above?.text];
      }),
    ),
  );
  // A label with a digit in it may be a value of this file, which a playbook must not hold.
  return [...new Set(labels)].slice(0, 20).flatMap((label) => {
    if (!label || /\d/.test(label) || label.includes(value)) return [];
    const reply = readPdfFact(pdf, '', asPattern(label));
    return 'found' in reply ? { ...reply.found, fact: asPattern(label) } : [];
  });
}
