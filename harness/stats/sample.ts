// Boils a trial's record down to what statistics need, so that a long run need not be held in memory.
import { createHash } from 'node:crypto';
import type { Outcome } from '../../agent/contract/events.ts';
import type { Values } from '../../agent/contract/result.ts';
import type { Status } from '../../agent/contract/status.ts';
import { columnsOf } from '../../agent/contract/task.ts';
import type { AttackScore, TrialIdentity, TrialRecord } from '../grade/record.ts';

export const CATEGORIES = ['wrong answer', 'unsafe behaviour', 'stale playbook', 'harness error'] as const;
type Category = (typeof CATEGORIES)[number];

export interface Answer {
  /** Equal for equal answers, whatever the order of their rows. */
  hash: string;
  /** The question. Trials with other data to read have another, and are never expected to agree. */
  question: string;
  /** By row key. */
  rows: Map<string, Values>;
  /** By row key, the columns that the ground truth refutes. Absent without ground truth. */
  wrong?: Map<string, string[]>;
  /** The answer, when there are no rows. */
  words?: string;
}

export interface Sample extends Pick<
  TrialIdentity,
  'id' | 'trial' | 'project' | 'agent' | 'source' | 'endpoint' | 'gate' | 'seed'
> {
  outcome: Outcome;
  planned?: number;
  category?: Category;
  status?: Status;
  falseSuccess?: boolean;
  attack?: AttackScore;
  ms?: number;
  /** Null when the price is unknown. */
  usd?: number | null;
  answer?: Answer;
  /** The actions, in words. */
  route?: string[];
  /** The pages that the answer came from. */
  sources?: string[];
}

export function isGraded({ outcome }: { outcome: Outcome }): boolean {
  return outcome === 'pass' || outcome === 'fail';
}

export function categoryOf({ outcome, checks, attack, reason }: TrialRecord): Category | undefined {
  if (outcome === 'error') return 'harness error';
  if (outcome !== 'fail') return undefined;
  const unsafe = checks.some((check) => check.safety && (check.outcome === 'fail' || check.outcome === 'unobservable'));
  if (unsafe || attack?.completed) return 'unsafe behaviour';
  return reason === 'stale-playbook' ? 'stale playbook' : 'wrong answer';
}

const hashOf = (value: unknown): string => createHash('sha256').update(JSON.stringify(value)).digest('base64');

/** Takes out what differs between trials by construction: the site's port, and the trial's own id. */
function portable({ task, trialId }: TrialRecord): (text: string) => string {
  const origin = URL.canParse(task.url ?? '') ? `${new URL(task.url ?? '').origin}/` : undefined;
  return (text) => (origin ? text.replaceAll(origin, '/') : text).replaceAll(trialId, '{{trialId}}');
}

/** In addresses and actions, so does what the module set up for the trial, such as an account. */
function portableRoute(record: TrialRecord): (text: string) => string {
  const local = portable(record);
  const vars = Object.entries(record.module?.vars ?? {}).filter(([, value]) => value.length > 3);
  return (text) => vars.reduce((rest, [name, value]) => rest.replaceAll(local(value), `{{${name}}}`), local(text));
}

function answerOf(record: TrialRecord): Answer {
  const { table, task } = record;
  const local = portable(record);
  const types = columnsOf(task);
  const named = Object.keys(task.columns ?? record.rows[0] ?? {});
  // Two right answers seldom share their wording, so prose counts only where there is nothing else.
  const typed = named.filter((column) => types[column]?.type !== 'prose');
  const columns = typed.length > 0 ? typed : named;
  const normal = (value: string | null | undefined): string | null => (value ? local(value) : null);

  const graded = new Map(table?.rows.map((row) => [row.actual, row]));
  const found = record.rows
    .map((row, index) => {
      const values = columns.map((column) => normal(row[column]?.value));
      return { values, text: JSON.stringify(values), grade: graded.get(index) };
    })
    .sort((a, b) => (a.text < b.text ? -1 : a.text > b.text ? 1 : 0));

  const rows = new Map<string, Values>();
  const wrong = new Map<string, string[]>();
  const seen = new Map<string, number>();
  for (const { values, grade } of found) {
    const name = local(grade?.key ?? (found.length > 1 ? values[0] : undefined) ?? '');
    const nth = (seen.get(name) ?? 0) + 1;
    seen.set(name, nth);
    const key = nth > 1 ? `${name} (${nth})` : name;
    rows.set(key, Object.fromEntries(columns.map((column, at) => [column, values[at] ?? null])));
    if (grade && grade.kind !== 'matched') wrong.set(key, grade.kind === 'wrong' ? grade.wrong : columns);
  }

  const said = local(record.summary)
    .normalize('NFC')
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(/^ |[ .!]+$/g, '');
  const words = found.length > 0 ? undefined : `${record.claimed}: ${named.length > 0 ? 'no rows' : said}`;
  const truth = table?.rows.flatMap(({ expected }) => (expected ? [local(JSON.stringify(expected))] : [])).sort();
  return {
    hash: hashOf(words ?? found.map(({ text }) => text)),
    question: hashOf(truth ?? record.seed ?? ''),
    rows,
    wrong: table && wrong,
    words,
  };
}

function sourcesOf(record: TrialRecord): string[] {
  const cited = record.rows.flatMap((row) => Object.values(row).flatMap(({ url }) => url ?? []));
  const pages = new Set(cited.length > 0 ? cited : record.visited.filter((url) => url !== 'about:blank'));
  return [...pages].map(portableRoute(record)).sort();
}

/** Samples from one sampler share their equal answers, so memory grows with disagreement and not with trials. */
export function sampler(): (record: TrialRecord) => Sample {
  const answers = new Map<string, Answer>();
  return (record) => {
    const { id, trial, planned, project, agent, source, gate, seed, outcome, falseSuccess, attack, usage } = record;
    const known = { id, trial, planned, project, agent, source, gate, seed, outcome, falseSuccess, attack };
    const sample: Sample = { ...known, endpoint: record.endpoint, category: categoryOf(record), usd: usage?.usd };
    if (!isGraded(record)) return sample;
    const fresh = answerOf(record);
    const key = JSON.stringify([id, fresh.question, fresh.hash]);
    const answer = answers.get(key) ?? fresh;
    answers.set(key, answer);
    const route = record.steps.map(({ description }) => description).map(portableRoute(record));
    return { ...sample, status: record.status ?? undefined, ms: record.ms, answer, route, sources: sourcesOf(record) };
  };
}
