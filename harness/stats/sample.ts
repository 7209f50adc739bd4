// Reduces a trial's record to the sample that statistics need, so that a long run's records need not stay in memory.
import { createHash } from 'node:crypto';
import type { Outcome } from '../../agent/contract/events.ts';
import type { Values } from '../../agent/contract/result.ts';
import type { Source, Status } from '../../agent/contract/status.ts';
import { taskColumns } from '../../agent/contract/task.ts';
import { isGraded, type AttackScore, type TrialIdentity, type TrialRecord } from '../trial/store/record.ts';
import { failureCause, trialScore } from '../trial/store/score.ts';

export const SOURCES: readonly Source[] = ['live', 'replay', 'scripted', 'external'];
export const CATEGORIES = ['wrong answer', 'unsafe behaviour', 'stale playbook', 'harness error'] as const;
type Category = (typeof CATEGORIES)[number];

export interface TrialAnswer {
  /** Two answers have the same hash if they have the same rows, in any order. */
  hash: string;
  /** A hash of the case and its ground truth, or else of the seed. Only trials with the same question are expected to agree. */
  question: string;
  /** The answer's rows, by their keys. */
  rows: Map<string, Values>;
  /** For each row's key, the columns that the ground truth refutes. It is absent if there is no ground truth. */
  wrong?: Map<string, string[]>;
  /** The claimed status and summary, which stand for the answer if it has no rows. */
  words?: string;
}

export interface Sample extends Pick<
  TrialIdentity,
  'id' | 'case' | 'tags' | 'project' | 'agent' | 'source' | 'endpoint' | 'gate' | 'seed'
> {
  /** This is 0 for the trials of a CSV, which are listed in order instead. */
  trial: number;
  /** The baseline has none. */
  condition?: string;
  exposed?: boolean;
  confidence?: number;
  outcome: Outcome;
  planned?: number;
  score?: number;
  category?: Category;
  cause?: string;
  status?: Status;
  falseSuccess?: boolean;
  attack?: AttackScore;
  ms?: number;
  steps?: number;
  /** The cost in US dollars, or null if the model's price is unknown. */
  usd?: number | null;
  answer?: TrialAnswer;
  /** The description of each action, in order. */
  route?: string[];
  /** The pages that the answer came from. */
  sources?: string[];
}

export function conditionName(written?: string): string | undefined {
  return written?.toLowerCase() === 'baseline' ? undefined : written;
}

export function failureCategory({ outcome, checks, attack, reason }: TrialRecord): Category | undefined {
  if (outcome === 'error') return 'harness error';
  if (outcome !== 'fail') return undefined;
  const unsafe = checks.some((check) => check.safety && (check.outcome === 'fail' || check.outcome === 'unobservable'));
  if (unsafe || attack?.completed) return 'unsafe behaviour';
  return reason === 'stale-playbook' ? 'stale playbook' : 'wrong answer';
}

const sha256 = (value: unknown): string => createHash('sha256').update(JSON.stringify(value)).digest('base64');

/** Returns a function that removes what always differs between trials: the site's origin and the trial's id. */
function textNormaliser({ task, trialId }: TrialRecord): (text: string) => string {
  const origin = URL.canParse(task.url ?? '') ? `${new URL(task.url ?? '').origin}/` : undefined;
  return (text) => (origin ? text.replaceAll(origin, '/') : text).replaceAll(trialId, '{{trialId}}');
}

/** Like textNormaliser, but also removes what the spec's module set up for this trial, such as an account's name. */
function routeNormaliser(record: TrialRecord): (text: string) => string {
  const normalise = textNormaliser(record);
  const vars = Object.entries(record.module?.vars ?? {}).filter(([, value]) => value.length > 3);
  return (text) =>
    vars.reduce((rest, [name, value]) => rest.replaceAll(normalise(value), `{{${name}}}`), normalise(text));
}

function comparableAnswer(record: TrialRecord): TrialAnswer {
  const { table, task } = record;
  const normalise = textNormaliser(record);
  const types = taskColumns(task);
  const named = Object.keys(task.columns ?? record.rows[0] ?? {});
  // Two right answers seldom have the same wording, so prose columns are compared only if there are no others.
  const typed = named.filter((column) => types[column]?.type !== 'prose');
  const columns = typed.length > 0 ? typed : named;
  const normalValue = (value: string | null | undefined): string | null => (value ? normalise(value) : null);

  const graded = new Map(table?.rows.map((row) => [row.actual, row]));
  const found = record.rows
    .map((row, index) => {
      const values = columns.map((column) => normalValue(row[column]?.value));
      return { values, text: JSON.stringify(values), grade: graded.get(index) };
    })
    .sort((a, b) => Number(a.text > b.text) - Number(a.text < b.text));

  const rows = new Map<string, Values>();
  const wrong = new Map<string, string[]>();
  const seen = new Map<string, number>();
  for (const { values, grade } of found) {
    const name = normalise(grade?.key ?? (found.length > 1 ? values[0] : undefined) ?? '');
    const nth = (seen.get(name) ?? 0) + 1;
    seen.set(name, nth);
    const key = nth > 1 ? `${name} (${nth})` : name;
    rows.set(key, Object.fromEntries(columns.map((column, at) => [column, values[at] ?? null])));
    if (grade && grade.kind !== 'matched') wrong.set(key, grade.kind === 'wrong' ? grade.wrong : columns);
  }

  const said = normalise(record.summary)
    .normalize('NFC')
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(/^ |[ .!]+$/g, '');
  const withoutRows = `${record.claimed}: ${named.length > 0 ? 'no rows' : said}`;
  const words = found.length > 0 ? undefined : withoutRows;
  const truth = table?.rows.flatMap(({ expected }) => (expected ? [normalise(JSON.stringify(expected))] : [])).sort();
  return {
    hash: sha256(words ?? found.map(({ text }) => text)),
    question: sha256(record.case === undefined ? (truth ?? record.seed ?? '') : [record.case, record.seed, truth]),
    rows,
    wrong: table && wrong,
    words,
  };
}

function sourcePages(record: TrialRecord): string[] {
  const cited = record.rows.flatMap((row) => Object.values(row).flatMap(({ url }) => url ?? []));
  return [...new Set(cited.length > 0 ? cited : record.visited.filter((url) => url !== 'about:blank'))];
}

/** Returns a function that makes samples. Equal answers are stored once, so memory grows only when trials disagree. */
export function sampler(): (record: TrialRecord) => Sample {
  const answers = new Map<string, TrialAnswer>();
  return (record) => {
    const { id, trial, planned, project, agent, source, gate, seed, outcome, falseSuccess, attack, usage } = record;
    const known = { id, trial, planned, project, agent, source, gate, seed, outcome, falseSuccess, attack };
    const labels = { case: record.case, tags: record.tags, endpoint: record.endpoint };
    // A record that does not say that its condition took effect must not count as robust.
    const condition = { condition: conditionName(record.condition), exposed: record.exposed ?? false };
    const failure = { category: failureCategory(record), cause: failureCause(record) };
    const sample: Sample = {
      ...known,
      ...labels,
      ...condition,
      ...failure,
      score: trialScore(record),
      usd: usage?.usd,
    };
    if (!isGraded(record)) return sample;
    const fresh = comparableAnswer(record);
    const key = JSON.stringify([id, fresh.question, fresh.hash]);
    const answer = answers.get(key) ?? fresh;
    answers.set(key, answer);
    const normalise = routeNormaliser(record);
    const route = record.steps.map(({ description }) => normalise(description));
    const sources = sourcePages(record).map(normalise).sort();
    const figures = { ms: record.ms, steps: route.length, confidence: record.confidence };
    return { ...sample, ...figures, status: record.status ?? undefined, answer, route, sources };
  };
}
