// Opens the link in every row, and adds that page's facts to the row.
import type { ActResult } from '../../contract/observation.ts';
import { counted } from '../../contract/words.ts';
import { columnFor, merged, typeRows, valueAt, type Drafted, type Entry } from './cells.ts';
import { obstacle } from './pages.ts';
import { readSingles } from './singles.ts';
import type { Done, Step } from './step.ts';
import { some } from './words.ts';

const MAX_LINKS = 1000;
/** Pages in a row that may fail before the rest are left alone. */
const MAX_FAILURES = 3;

export async function visitEach({ host, action, sheet, typing, shaper }: Step, key: string): Promise<Done | ActResult> {
  const listUrl = host.page().url();
  const linkOf = (entry: Entry): string | undefined => {
    const value = entry.cells.get(key)?.invalid ? '' : (valueAt(entry, key) ?? '');
    return /^https?:\/\/\S+$/.test(value) ? value : entry.links.get(key);
  };
  const earlier = sheet.entries;
  const links = earlier.map(linkOf);
  const count = links.filter(Boolean).length;
  if (count === 0) return { failure: 'target', message: `No row has a link in ${key}. Collect the links first.` };
  if (count > MAX_LINKS)
    return {
      failure: 'invalid',
      message: `\`each\` opens at most ${MAX_LINKS} links, and there are ${count}. Use \`limit\` first.`,
    };

  const entries = [...earlier];
  const visited = new Map<number, Drafted>();
  const troubles: string[] = [];
  const fill = (index: number, addition: Entry | undefined): void => {
    const entry = earlier[index];
    if (entry && addition) entries[index] = merged(entry, addition);
  };
  let failures = 0;
  for (const [index, link] of links.entries()) {
    const row = `row ${index + 1}`;
    if (failures >= MAX_FAILURES) {
      troubles.unshift(`${MAX_FAILURES} pages in a row failed, so those from ${row} on were not opened`);
      break;
    }
    if (!link) {
      if (!columnFor(typing.columns, key).optional) troubles.push(`${row} has no link`);
      continue;
    }
    const opened = await host.open(link);
    const blocked = opened.failure ? `did not open (${opened.message})` : await obstacle(host);
    failures = blocked ? failures + 1 : 0;
    if (blocked) {
      troubles.push(`${link} of ${row} ${blocked}`);
      continue;
    }
    const { drafts, problems } = await readSingles(host, action);
    for (const [name, { kind, problem }] of problems)
      if (kind !== 'missing' || !columnFor(typing.columns, name).optional)
        troubles.push(`${row}, ${problem.slice(0, 600).replace(/\.$/, '')}`);
    const drafted = { drafts, origin: link };
    visited.set(index, drafted);
    fill(index, typeRows([drafted], typing)[0]);
    sheet.set([...entries]);
    const name = `row-${index + 1}-${(earlier[index] && valueAt(earlier[index], sheet.names[0] ?? key)) ?? ''}`.slice(
      0,
      60,
    );
    const shot = action.screenshot ? await host.screenshot(name) : undefined;
    if (shot?.failure) troubles.push(`${row} has no screenshot (${shot.message})`);
  }

  // Read together, the pages may settle how a date or a number on one of them is meant.
  const together = typeRows([...visited.values()], typing);
  for (const [position, index] of [...visited.keys()].entries()) fill(index, together[position]);
  sheet.set(shaper.all(shaper.each(entries)));
  const back = await host.open(listUrl);
  const lines = [
    `Opened ${visited.size} of ${counted(count, 'link')}.`,
    back.failure ? `The list did not open again: ${back.message}` : 'Back on the list.',
  ];
  const incomplete =
    troubles.length > 0 ? `Not every row's page was read: ${some(troubles, 3, troubles.length, '; ')}.` : undefined;
  if (incomplete && action.facts && together.every(({ cells }) => cells.size === 0) && visited.size > 0)
    return { failure: 'target', message: incomplete };
  return { lines, notes: [], incomplete };
}
