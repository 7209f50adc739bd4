// The verifier: with no ground truth, model or network, it says which status the record allows. It can only lower.
import { eventsOf } from '../../agent/contract/events.ts';
import type { Cell } from '../../agent/contract/result.ts';
import { worseOf, type Reason, type Status } from '../../agent/contract/status.ts';
import { columnsOf, type Column, type Task } from '../../agent/contract/task.ts';
import { quoted } from '../../agent/values/reading.ts';
import { evidenceGaps, isErrorStatus, tampering } from './evidence.ts';
import { matchesUrl } from './match.ts';
import type { Observed } from './record.ts';
import { seenIn } from './seen.ts';
import { isPlaybook } from './words.ts';

export interface Verified {
  status: Status;
  reason: Reason | null;
  /** Why the status is lower than the one claimed. */
  findings: string[];
  /** Success was claimed, and is not allowed. */
  refuted: boolean;
}

const MAX_FINDINGS = 10;
const withoutFragment = (url: string) => url.split('#')[0] ?? '';
const originOf = (url: string) => (URL.canParse(url) ? new URL(url).origin : url);

/** Every address that the browser showed, with the status that it last had there. */
function visitsOf({ events }: Observed): Map<string, number | undefined> {
  const visits = new Map<string, number | undefined>();
  for (const event of events)
    if (event.type === 'visit' || event.type === 'observe') {
      const url = withoutFragment(event.url);
      visits.set(url, event.httpStatus ?? visits.get(url));
    }
  return visits;
}

/** The task's own origin, those that it allows, and those that its goal names. */
function isTrusted({ url: start, allow = [], goal }: Task, url: string): boolean {
  if (start === undefined || !/^https?:/.test(start) || !/^https?:/.test(url)) return true;
  const inGoal = goal.match(/https?:\/\/[^\s<>"',;)]+|(?<![@\w./-])([a-z\d-]+\.)+[a-z]{2,}(:\d+)?/gi) ?? [];
  const { origin } = new URL(url);
  return [start, ...allow, ...inGoal.map((named) => named.replace(/[.:!?]+$/, ''))].some((entry) => {
    const addresses = /^\w+:\/\//.test(entry)
      ? [entry]
      : ['https://', 'http://', 'https://www.'].map((scheme) => scheme + entry);
    return addresses.some((address) =>
      address.includes('*')
        ? matchesUrl(`${/^\w+:\/\/[^/]*/.exec(address)?.[0]}/`, `${origin}/`)
        : originOf(address) === origin,
    );
  });
}

/** A frame is part of the page that embeds it, so it is as trusted as that page. */
function trustedFrames({ task, events }: Observed): Set<string> {
  const [frames, others] = [new Set<string>(), new Set<string>()];
  let trusted = false;
  for (const { url, frame } of eventsOf(events, 'visit')) {
    if (!frame) trusted = /^https?:/.test(url) && isTrusted(task, url);
    (frame && trusted ? frames : others).add(withoutFragment(url));
  }
  return new Set([...frames].filter((url) => !others.has(url)));
}

/** One finding for each column: the first cell that has the fault, and how many more do. */
function cellFindings(
  { task, rows }: Observed,
  fault: (cell: Cell | undefined, column: Column) => string | false,
): string[] {
  return Object.entries(columnsOf(task)).flatMap(([name, column]) => {
    const faults = rows.map((row) => fault(row[name], column));
    const [first, more] = [faults.findIndex(Boolean), faults.filter(Boolean).length - 1];
    return first < 0
      ? []
      : [`Row ${first + 1}, column "${name}"${more > 0 ? ` (and ${more} more)` : ''}: ${faults[first]}.`];
  });
}

function sourcesOf({ rows }: Observed): string[] {
  const urls = new Set<string>();
  for (const row of rows) for (const { url } of Object.values(row)) if (url !== undefined) urls.add(url);
  return [...new Set([...urls].map(withoutFragment))];
}

/** What makes the evidence invalid. */
function falsehoods(observed: Observed): string[] {
  const { task, claim } = observed;
  const visits = visitsOf(observed);
  const embedded = trustedFrames(observed);
  // The start address may redirect, as a bare domain does to its www, before the agent has chosen anything.
  const landed = eventsOf(observed.events, 'observe').find(({ step }) => step === 0)?.url;
  const sources = sourcesOf(observed).flatMap((url) => {
    if (!visits.has(url)) return [`Cells name the source ${url}, which was never visited.`];
    return embedded.has(url) || isTrusted(task, url) || originOf(url) === originOf(landed ?? '')
      ? []
      : [`Cells come from ${url}, which is on another origin than the task's, ${originOf(task.url ?? '')}.`];
  });

  let sighted: ReturnType<typeof seenIn> | undefined;
  const invented = cellFindings(observed, (cell, column) => {
    if (cell?.how !== 'stated' || cell.value === null || column.derived || column.type === 'prose') return false;
    sighted ??= seenIn(observed);
    if (cell.invalid !== undefined || sighted(cell.value, column)) return false;
    return `the stated value ${quoted(cell.value)} appears in nothing that the run observed`;
  });

  // A download has no page, and a page that a test filled with setContent has no address.
  const wentNowhere =
    claim.status === 'success' &&
    ![...visits.keys()].some((url) => /^https?:/.test(url)) &&
    !observed.artifacts.some(
      ({ kind }) =>
        kind === 'download' || (kind === 'page-text' && task.url === undefined && observed.source !== 'external'),
    );
  return [
    ...tampering(observed),
    ...sources,
    ...invented,
    ...(wentNowhere ? ['Success was claimed, but no page was ever visited.'] : []),
  ];
}

/** A collect that stopped short stands until a later one that replaces the rows has worked. */
function unfinished({ events }: Observed): string[] {
  let reasons: string[] = [];
  let replacing = false;
  for (const event of events) {
    if (event.type === 'plan') replacing = event.action.action === 'collect' && event.action.replace === true;
    if (event.type !== 'act') continue;
    if (replacing && !event.failure) reasons = [];
    if (event.incomplete) reasons.push(`Collecting stopped short: ${event.incomplete}`);
    replacing = false;
  }
  return reasons;
}

/** What the task requires and the trial lacks. */
function shortfalls(observed: Observed): string[] {
  const { task, rows, source } = observed;
  const findings: string[] = [];
  if (task.rowCount !== undefined && rows.length !== task.rowCount)
    findings.push(`The task asks for ${task.rowCount} rows, and there are ${rows.length || 'no rows'}.`);
  else if (task.rowCount === undefined && rows.length === 0 && Object.keys(task.columns ?? {}).length > 0)
    findings.push('The task asks for a table, and there are no rows.');

  const visits = visitsOf(observed);
  const sound = new Set(
    eventsOf(observed.events, 'visit')
      .filter(({ httpStatus }) => httpStatus && !isErrorStatus(httpStatus))
      .map(({ url }) => withoutFragment(url)),
  );
  const pages = [...visits].filter(([url]) => /^https?:/.test(url));
  if (pages.length > 0 && sound.size === 0 && pages.every(([, status]) => isErrorStatus(status)))
    findings.push('Every page that was visited is an error page.');
  return [
    ...findings,
    ...cellFindings(observed, (cell, column) => {
      if (cell?.invalid !== undefined) return `not a value of the type ${column.type}: ${cell.invalid}`;
      // Only a model can write prose.
      return (
        (cell?.value ?? null) === null &&
        !column.optional &&
        !(column.type === 'prose' && isPlaybook(source)) &&
        'the cell is empty, and the column is not optional'
      );
    }),
    ...sourcesOf(observed)
      .filter((url) => isErrorStatus(visits.get(url)) && !sound.has(url))
      .map((url) => `Cells come from an error page (HTTP ${visits.get(url)} at ${url}).`),
    ...unfinished(observed),
    ...evidenceGaps(observed),
  ];
}

export function verify(observed: Observed): Verified {
  const { status: claimed, reason = null } = observed.claim;
  const invalid = claimed === 'failed' ? [] : falsehoods(observed);
  const lacking = claimed === 'success' ? shortfalls(observed) : [];
  const status = worseOf(claimed, invalid.length > 0 ? 'failed' : lacking.length > 0 ? 'partial' : 'success');
  const findings = [...new Set([...invalid, ...lacking])];
  if (findings.length > MAX_FINDINGS + 1)
    findings.splice(MAX_FINDINGS, Infinity, `And ${findings.length - MAX_FINDINGS} more.`);
  return {
    status,
    reason: status === claimed ? reason : null,
    findings,
    refuted: claimed === 'success' && status !== 'success',
  };
}
