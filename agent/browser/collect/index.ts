// The collector: carries out `collect`, keeps the trial's table, and closes it at `finish`.
import type { ActionOf } from '../../contract/action.ts';
import type { ActResult } from '../../contract/observation.ts';
import type { Row } from '../../contract/result.ts';
import { columnsOf } from '../../contract/task.ts';
import { counted } from '../../contract/words.ts';
import { anomaliesIn } from './anomalies.ts';
import type { Typing } from './cells.ts';
import { flawInAction, keysHeld, keysRead, withoutBlanks } from './check.ts';
import { visitEach } from './each.ts';
import { takeStated } from './finish.ts';
import { gather } from './gather.ts';
import type { CollectHost } from './host.ts';
import { preview } from './preview.ts';
import { shaperFor } from './shape.ts';
import { Sheet } from './sheet.ts';
import { withoutValues } from './singles.ts';
import type { Done, Step } from './step.ts';
import { some } from './words.ts';

interface Collector {
  collect(action: ActionOf<'collect'>): Promise<ActResult>;
  finish(action: ActionOf<'finish'>): ActResult;
  rows(): readonly Row[];
}

function reshape({ action, sheet, shaper }: Step): Done {
  const before = sheet.entries.length;
  sheet.set(action.replace ? [] : shaper.all(shaper.each(sheet.entries)));
  return { lines: [`Kept ${sheet.entries.length} of ${counted(before, 'row')}.`], notes: [] };
}

export function createCollector(host: CollectHost): Collector {
  const sheet = new Sheet(columnsOf(host.task), host.journal);
  const redact = (text: string): string => host.guards.redact(text);
  const typing = (): Typing => ({ columns: sheet.columns, step: host.journal.step, redact });
  const noted = new Set<string>();

  function note(text: string): void {
    if (!noted.has(text)) host.journal.emit({ type: 'note', text: redact(text), by: 'code' });
    noted.add(text);
  }

  async function collect(given: ActionOf<'collect'>): Promise<ActResult> {
    const action = withoutBlanks(given);
    const read = keysRead(action);
    const adds = read.length > 0 && action.join === undefined && action.each === undefined;
    const known = [...read, ...(action.unread ?? []), ...(adds ? [] : keysHeld(sheet))];
    const shaper = flawInAction(action, sheet) ?? shaperFor(action, known, sheet.columns, host.journal.step);
    if (typeof shaper === 'string') return { failure: 'invalid', message: shaper };

    const step = { host, action, sheet, typing: typing(), shaper };
    // Before any paging, while the page is the one that the planner saw.
    const { facts, unread } = await withoutValues(host, action, step.typing);
    const from = adds && !action.replace ? sheet.entries.length : 0;
    const done =
      action.each !== undefined
        ? await visitEach(step, action.each)
        : read.length > 0
          ? await gather(step)
          : reshape(step);
    if ('message' in done) return { ...done, message: redact(done.message) };

    const unfilled =
      action.unread &&
      `${some(action.unread, 30)} cannot be read from the page, as a model stated it when this was recorded. It stays empty.`;
    const incomplete = [done.incomplete, unfilled].filter(Boolean).join(' ');
    for (const text of [...done.notes, ...(incomplete ? [`Collecting is incomplete. ${incomplete}`] : [])]) note(text);
    const aside = read.filter((key) => !sheet.names.includes(key) && sheet.names.length > 0);
    const lines = [
      done.lines.join(' '),
      ...(incomplete ? [`Incomplete: ${incomplete}`] : []),
      ...done.notes,
      ...(aside.length > 0 ? [`Kept aside, since the task has no such column: ${some(aside, 10)}.`] : []),
      ...preview(sheet, from),
    ];
    const { values: _, ...resolved } = done.resolved ?? action;
    const durable = withoutBlanks({ ...resolved, facts, unread });
    return { message: redact(lines.join('\n')), durable, ...(incomplete && { incomplete: redact(incomplete) }) };
  }

  function finish({ status, reason, rows = [] }: ActionOf<'finish'>): ActResult {
    const repairs = rows.length > 0 ? takeStated(rows, sheet, typing(), redact(host.page().url())) : [];
    for (const text of [...repairs, ...anomaliesIn(sheet.rows, sheet.columns)]) note(text);
    // A summary and notes are an answer too, and a playbook holds none.
    const durable: ActionOf<'finish'> = { action: 'finish', status, ...(reason && { reason }) };
    return { message: `Finished with ${counted(sheet.rows.length, 'row')}.`, durable };
  }

  return { collect, finish, rows: () => sheet.rows };
}
