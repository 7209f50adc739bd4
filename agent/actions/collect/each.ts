// The `each` mode: opens the link in every row, and adds the facts on that page to the row.
import { pluralize } from '../../contract/format.ts';
import type { ActResult } from '../../contract/observation.ts';
import { columnFor, mergeRows, typeRow, typeRows, valueAt, type RawRow, type WorkingRow } from '../../extract/cells.ts';
import { listSome } from '../../extract/match.ts';
import type { PlanOf } from '../../extract/plan.ts';
import { hostForPdf } from './document.ts';
import type { Step, StepReport } from './step.ts';
import { whyUnreadable } from './pages.ts';
import { readSingleValues } from './single-values.ts';

const MAX_LINKS = 1000;
/** After this many pages fail one after another, the remaining links are not opened. */
const MAX_FAILURES = 3;

function linkInRow(row: WorkingRow, key: string): string | undefined {
  const value = row.cells.get(key)?.invalid ? '' : (valueAt(row, key) ?? '');
  return /^https?:\/\/\S+$/.test(value) ? value : row.links.get(key);
}

/** Visits the links in order. Each row is saved as soon as it is filled, so a trial that is stopped keeps it. */
async function visitLinks(step: Step, plan: PlanOf<'each'>) {
  const { host, results, typing } = step;
  const rows = results.workingRows;
  const visited = new Map<WorkingRow, RawRow>();
  const problems: string[] = [];
  let failures = 0;
  for (const [index, row] of rows.entries()) {
    const label = `row ${index + 1}`;
    const link = linkInRow(row, plan.linkKey);
    if (failures >= MAX_FAILURES) {
      problems.unshift(`${MAX_FAILURES} pages in a row failed, so those from ${label} on were not opened`);
      break;
    }
    if (!link) {
      if (!columnFor(typing.columns, plan.linkKey).optional) problems.push(`${label} has no link`);
      continue;
    }
    const opened = await host.open(link);
    let blocked = opened.failure ? `did not open (${opened.message})` : await whyUnreadable(host);
    const pdf = blocked ? undefined : await host.pdf();
    // After a download the tab still shows the page before it, whose facts are not this row's.
    if (!pdf && host.openedFile()) blocked ??= 'gave a file that is not a PDF, or that did not arrive whole';
    failures = blocked ? failures + 1 : 0;
    if (blocked) {
      problems.push(`${link} of ${label} ${blocked}`);
      continue;
    }
    const { rawCells, errors } = await readSingleValues(
      pdf ? { ...step, host: hostForPdf(host, pdf) } : step,
      plan.singles,
    );
    for (const error of errors) problems.push(`${label}, ${error.slice(0, 600).replace(/\.$/, '')}`);
    const rawRow = { rawCells, origin: link };
    visited.set(row, rawRow);
    results.set(results.workingRows.with(index, mergeRows(row, typeRow(rawRow, typing))));
    if (!plan.screenshot) continue;
    const id = valueAt(row, results.names[0] ?? plan.linkKey) ?? '';
    const shot = await host.screenshot(`row-${index + 1}-${id}`.slice(0, 60));
    if (shot.failure) problems.push(`${label} has no screenshot (${shot.message})`);
  }
  return { visited, problems };
}

export async function visitEach(step: Step, plan: PlanOf<'each'>): Promise<StepReport | ActResult> {
  const { host, results, typing } = step;
  const listUrl = host.page().url();
  const rows = results.workingRows;
  const count = rows.filter((row) => linkInRow(row, plan.linkKey)).length;
  if (count === 0)
    return { failure: 'target', message: `No row has a link in ${plan.linkKey}. Collect the links first.` };
  if (count > MAX_LINKS) {
    const message = `\`each\` opens at most ${MAX_LINKS} links, and there are ${count}. Use \`limit\` first.`;
    return { failure: 'invalid', message };
  }
  const { visited, problems } = await visitLinks(step, plan);

  // The values are typed again as whole columns, because one page may show how a date or number on another is meant.
  const typed = typeRows([...visited.values()], typing);
  const additions = new Map([...visited.keys()].map((row, index) => [row, typed[index]]));
  const filled = rows.map((row) => {
    const addition = additions.get(row);
    return addition ? mergeRows(row, addition) : row;
  });
  results.set(plan.shaper.sortAndLimit(plan.shaper.computeAndFilter(filled)));

  const back = await host.open(listUrl);
  const lines = [
    `Opened ${visited.size} of ${pluralize(count, 'link')}.`,
    back.failure ? `The list did not open again: ${back.message}` : 'Back on the list.',
  ];
  if (problems.length === 0) return { lines, notes: [] };
  const incomplete = `Not every row's page was read: ${listSome(problems, 3, problems.length, '; ')}.`;
  const foundNothing = plan.singles.facts && visited.size > 0 && typed.every(({ cells }) => cells.size === 0);
  return foundNothing ? { failure: 'target', message: incomplete } : { lines, notes: [], incomplete };
}
