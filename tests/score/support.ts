// Builds rows and trial logs for tests of the verifier and the scorers.
import { taskColumns } from '#agent/contract/task';
import { readValue } from '#agent/values/index';
import { memoryJournal } from '../support/journal.ts';

export const SITE = 'http://site.test:81/';

export function rowsOf(types, raws, more = {}) {
  const columns = taskColumns({ columns: types });
  const cell = (name, raw) => ({
    value: raw,
    raw,
    how: 'read',
    ...readValue(raw, columns[name], { baseUrl: SITE }),
    ...more,
  });
  return raws.map((row) => Object.fromEntries(Object.entries(row).map(([name, raw]) => [name, cell(name, raw)])));
}

/** By default, this is a live trial that opened one page, clicked once and claimed success. */
export function trial({ page = 'Hello', events = [], files = [], task, claim, idle = false, ...rest } = {}) {
  const journal = memoryJournal();
  if (page !== null) {
    journal.emit({ type: 'visit', url: SITE, httpStatus: 200 });
    journal.save({ kind: 'page-text', name: 'page.txt', mediaType: 'text/plain', url: SITE, body: page });
  }
  journal.nextStep();
  if (!idle) {
    journal.emit({ type: 'plan', action: { action: 'click', target: 1 }, description: 'click' });
    journal.emit({ type: 'act', ms: 1, message: 'Clicked.' });
  }
  for (const event of events) journal.emit(event);
  for (const file of files) journal.save({ name: 'file', mediaType: 'text/csv', url: SITE, ...file });
  return {
    task: { goal: 'Look', url: SITE, ...task },
    source: 'live',
    capabilities: { ownLoop: false },
    claim: { status: 'success', summary: '', by: 'agent', ...claim },
    rows: [],
    notes: [],
    events: journal.events,
    artifacts: journal.events.flatMap((event) => event.artifact ?? []),
    read: ({ path }) => journal.files.get(path),
    ...rest,
  };
}
