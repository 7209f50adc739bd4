// The verifier lowers a claimed status to what the trial's log supports. It uses no ground truth, model or network.
import { eventsOf } from '../../../agent/contract/events.ts';
import type { Cell } from '../../../agent/contract/result.ts';
import type { Reason, Status } from '../../../agent/contract/status.ts';
import { taskColumns, type Column, type Task } from '../../../agent/contract/task.ts';
import { quoted } from '../../../agent/values/text.ts';
import { cellsFromCondition, changedArtifacts, isErrorStatus, missingEvidence } from './evidence.ts';
import { comparableUrl, withoutFragment } from '../../../agent/values/url.ts';
import { matchesUrl } from '../../spec/match.ts';
import type { TrialLog } from '../../trial/store/record.ts';
import { seenIn } from './sources.ts';
import { isPlaybook } from '../text.ts';

export interface Verification {
  status: Status;
  reason: Reason | null;
  /** Why the status is lower than the one claimed, and which values could not be verified. */
  findings: string[];
  /** The agent claimed success, and the log does not support it. */
  refuted: boolean;
}

const MAX_FINDINGS = 10;
const ADDRESS_IN_GOAL = /https?:\/\/[^\s<>"',;)]+|(?<![@\w./-])([a-z\d-]+\.)+[a-z]{2,}(:\d+)?/gi;

const originOf = (url: string) => (URL.canParse(url) ? new URL(url).origin : url);
const isWebAddress = (url: string) => /^https?:/.test(url);

interface Addresses {
  /** Maps each address that the browser showed to the last HTTP status that it had. */
  visited: Map<string, number | undefined>;
  /** The addresses that loaded without an HTTP error at least once. */
  loaded: Set<string>;
  /** The addresses that cells say they were read from. */
  sources: string[];
}

function findAddresses({ events, rows, artifacts }: TrialLog): Addresses {
  const visited: Addresses['visited'] = new Map();
  const loaded = new Set<string>();
  for (const event of events) {
    if (event.type !== 'visit' && event.type !== 'observe') continue;
    const url = withoutFragment(event.url);
    visited.set(url, event.httpStatus ?? visited.get(url));
    if (event.type === 'visit' && event.httpStatus && !isErrorStatus(event.httpStatus)) loaded.add(url);
  }
  // A download leaves no visit, but cells may come from it. An earlier try at its address may have failed.
  const downloaded = artifacts.flatMap(({ kind, url }) => (kind === 'download' && url ? withoutFragment(url) : []));
  for (const url of downloaded) {
    loaded.add(url);
    if (!visited.has(url)) visited.set(url, undefined);
  }
  const urls = new Set<string>();
  for (const row of rows) for (const { url } of Object.values(row)) if (url !== undefined) urls.add(url);
  // An agent may escape an address differently from the browser, so each source takes the spelling of its visit.
  const spellings = new Map([...visited.keys()].map((url) => [comparableUrl(url), url]));
  const asVisited = (url: string): string =>
    visited.has(url) ? url : (spellings.get(comparableUrl(URL.parse(url)?.href ?? url)) ?? url);
  return { visited, loaded, sources: [...new Set([...urls].map(withoutFragment).map(asVisited))] };
}

function isOnOrigin(address: string, origin: string): boolean {
  if (!address.includes('*')) return originOf(address) === origin;
  return matchesUrl(`${/^\w+:\/\/[^/]*/.exec(address)?.[0]}/`, `${origin}/`);
}

/** An address is trusted if it is on the task's own origin, one in `allow`, or one that the goal names. */
function isTrusted({ url: start, allow = [], goal }: Task, url: string): boolean {
  if (start === undefined || !isWebAddress(start) || !isWebAddress(url)) return true;
  const inGoal = (goal.match(ADDRESS_IN_GOAL) ?? []).map((address) => address.replace(/[.:!?]+$/, ''));
  const trusted = [start, ...allow, ...inGoal].flatMap((site) =>
    /^\w+:\/\//.test(site) ? [site] : [`https://${site}`, `http://${site}`, `https://www.${site}`],
  );
  const { origin } = new URL(url);
  return trusted.some((address) => isOnOrigin(address, origin));
}

/** Returns the addresses that were shown only as frames of trusted pages. Such a frame is trusted like its page. */
function trustedFrames({ task, events }: TrialLog): Set<string> {
  const frames = new Set<string>();
  const others = new Set<string>();
  let onTrustedPage = false;
  for (const { url, frame } of eventsOf(events, 'visit')) {
    if (!frame) onTrustedPage = isWebAddress(url) && isTrusted(task, url);
    (frame && onTrustedPage ? frames : others).add(withoutFragment(url));
  }
  return new Set([...frames].filter((url) => !others.has(url)));
}

type CellFault = (cell: Cell | undefined, column: Column) => string | undefined;

/** Gives one finding for each column that has faults. It names the first faulty cell and counts the others. */
function cellFindings({ task, rows }: TrialLog, findFault: CellFault): string[] {
  return Object.entries(taskColumns(task)).flatMap(([name, column]) => {
    const faults = rows.map((row) => findFault(row[name], column));
    const first = faults.findIndex(Boolean);
    if (first < 0) return [];
    const more = faults.filter(Boolean).length - 1;
    return `Row ${first + 1}, column "${name}"${more > 0 ? ` (and ${more} more)` : ''}: ${faults[first]}.`;
  });
}

function untrustedSources(log: TrialLog, { visited, sources }: Addresses): string[] {
  const frames = trustedFrames(log);
  // The start address may redirect, such as to its www host. The agent did not choose that origin, so it is trusted.
  const firstPage = eventsOf(log.events, 'observe').find(({ step }) => step === 0)?.url ?? '';
  return sources.flatMap((url) => {
    if (!visited.has(url)) return `Cells name the source ${url}, which was never visited.`;
    if (frames.has(url) || isTrusted(log.task, url) || originOf(url) === originOf(firstPage)) return [];
    return `Cells come from ${url}, which is on another origin than the task's, ${originOf(log.task.url ?? '')}.`;
  });
}

function inventedValues(log: TrialLog): string[] {
  let wasSeen: ReturnType<typeof seenIn> | undefined;
  return cellFindings(log, (cell, column) => {
    if (cell?.how !== 'stated' || cell.value === null || column.derived || column.type === 'prose') return undefined;
    wasSeen ??= seenIn(log);
    if (cell.invalid !== undefined || wasSeen(cell.value, column)) return undefined;
    return `the stated value ${quoted(cell.value)} appears in nothing that the run observed`;
  });
}

function unverifiedValues(log: TrialLog): string[] {
  return cellFindings(log, (cell) =>
    cell?.how === 'seen' ? `${quoted(cell.raw)} is unverified: it is in no text, and may be from a picture` : undefined,
  );
}

function successWithoutVisit({ task, claim, source, artifacts }: TrialLog, { visited }: Addresses): string[] {
  if (claim.status !== 'success' || [...visited.keys()].some(isWebAddress)) return [];
  // Two kinds of real work leave no visit: a download, and reading a page that a test filled with setContent.
  const mayUseTestPage = task.url === undefined && source !== 'external';
  const didWork = artifacts.some(({ kind }) => kind === 'download' || (kind === 'page-text' && mayUseTestPage));
  return didWork ? [] : ['Success was claimed, but no page was ever visited.'];
}

function wrongRowCount({ task, rows }: TrialLog): string[] {
  if (task.rowCount === rows.length) return [];
  if (task.rowCount !== undefined)
    return [`The task asks for ${task.rowCount} rows, and there are ${rows.length || 'no rows'}.`];
  const wantsTable = Object.keys(task.columns ?? {}).length > 0;
  return wantsTable && rows.length === 0 ? ['The task asks for a table, and there are no rows.'] : [];
}

function unusableCells(log: TrialLog): string[] {
  return cellFindings(log, (cell, column) => {
    if (cell?.invalid !== undefined) return `not a value of the type ${column.type}: ${cell.invalid}`;
    // A playbook cannot write prose, so it may leave a prose cell empty.
    const mayBeEmpty = column.optional || (column.type === 'prose' && isPlaybook(log.source));
    const isEmpty = (cell?.value ?? null) === null;
    return isEmpty && !mayBeEmpty ? 'the cell is empty, and the column is not optional' : undefined;
  });
}

function onlyErrorPages(_: TrialLog, { visited, loaded }: Addresses): string[] {
  const pages = [...visited.keys()].filter(isWebAddress);
  const allFailed = pages.length > 0 && pages.every((url) => isErrorStatus(visited.get(url)));
  return allFailed && loaded.size === 0 ? ['Every page that was visited is an error page.'] : [];
}

function errorPageSources(_: TrialLog, { visited, loaded, sources }: Addresses): string[] {
  return sources
    .filter((url) => isErrorStatus(visited.get(url)) && !loaded.has(url))
    .map((url) => `Cells come from an error page (HTTP ${visited.get(url)} at ${url}).`);
}

/** Reports each collect that stopped short, unless a later collect succeeded in replacing its rows. */
function incompleteCollects({ events }: TrialLog): string[] {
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

type Rule = (log: TrialLog, addresses: Addresses) => string[];

/** A finding from one of these rules means that the result cannot be trusted, so the status becomes `failed`. */
const TRUST_RULES: Rule[] = [
  changedArtifacts,
  untrustedSources,
  inventedValues,
  cellsFromCondition,
  successWithoutVisit,
];

/** A finding from one of these rules means that the task is not fully done, so `success` becomes `partial`. */
const COMPLETENESS_RULES: Rule[] = [
  wrongRowCount,
  onlyErrorPages,
  unusableCells,
  errorPageSources,
  incompleteCollects,
  missingEvidence,
];

export function verify(log: TrialLog): Verification {
  const { status: claimed, reason = null } = log.claim;
  const addresses = findAddresses(log);
  const apply = (rules: Rule[]) => rules.flatMap((rule) => rule(log, addresses));
  const untrusted = claimed === 'failed' ? [] : apply(TRUST_RULES);
  const incomplete = claimed === 'success' ? apply(COMPLETENESS_RULES) : [];

  let status = claimed;
  if (incomplete.length > 0) status = 'partial';
  if (untrusted.length > 0) status = 'failed';
  const findings = [...new Set([...untrusted, ...incomplete, ...unverifiedValues(log)])];
  if (findings.length > MAX_FINDINGS + 1)
    findings.splice(MAX_FINDINGS, Infinity, `And ${findings.length - MAX_FINDINGS} more.`);
  const lowered = status !== claimed;
  return { status, reason: lowered ? null : reason, findings, refuted: lowered && claimed === 'success' };
}
