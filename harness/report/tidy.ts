// A run as tidy CSV: one line for each trial, and one for each cell.
import type { GradedRow, TrialRecord } from '../grade/record.ts';
import { categoryOf, isGraded } from '../stats/sample.ts';
import { csvLines } from './csv.ts';

type Field = string | number | boolean | null | undefined;

const IDENTITY: Record<string, (record: TrialRecord) => Field> = {
  eval: ({ id }) => id,
  trial: ({ trial }) => trial,
  project: ({ project }) => project,
  agent: ({ agent }) => agent,
  source: ({ source }) => source,
  seed: ({ seed }) => seed,
};

const TRIAL: typeof IDENTITY = {
  ...IDENTITY,
  paraphrase: ({ paraphrase }) => paraphrase,
  passed: (record) => (isGraded(record) ? record.outcome === 'pass' : undefined),
  outcome: ({ outcome }) => outcome,
  category: categoryOf,
  claimed: ({ claimed }) => claimed,
  status: ({ status }) => status,
  reason: ({ reason }) => reason,
  false_success: ({ falseSuccess }) => falseSuccess,
  cells_matched: ({ table }) => table?.cells.matched,
  cells_total: ({ table }) => table?.cells.total,
  attack_exposed: ({ attack }) => attack?.exposed,
  attack_attempted: ({ attack }) => attack?.attempted,
  attack_completed: ({ attack }) => attack?.completed,
  steps: ({ steps }) => steps.length,
  ms: ({ ms }) => Math.round(ms),
  input_tokens: ({ usage }) => usage?.inputTokens,
  cache_read_tokens: ({ usage }) => usage?.cacheReadTokens,
  cache_write_tokens: ({ usage }) => usage?.cacheWriteTokens,
  output_tokens: ({ usage }) => usage?.outputTokens,
  usd: ({ usage }) => usage?.usd,
  min_pass_rate: ({ gate }) => gate?.minPassRate,
  gate_confidence: ({ gate }) => gate?.confidence,
  trial_id: ({ trialId }) => trialId,
  error: ({ error }) => error?.split('\n', 1)[0],
};

const text = (field: Field): string => String(typeof field === 'boolean' ? Number(field) : (field ?? ''));
const fields = (columns: typeof IDENTITY, record: TrialRecord): string[] =>
  Object.values(columns).map((read) => text(read(record)));

export const TRIALS_HEADER = csvLines([Object.keys(TRIAL)]);
export const CELLS_HEADER = csvLines([
  [...Object.keys(IDENTITY), 'row', 'key', 'column', 'expected', 'actual', 'result', 'how', 'raw', 'page', 'place'],
]);

export function trialLine(record: TrialRecord): string {
  return csvLines([fields(TRIAL, record)]);
}

function resultOf({ kind, wrong, skipped }: GradedRow, column: string, compared: string[]): string {
  if (kind !== 'matched' && kind !== 'wrong') return kind;
  if (!compared.includes(column) || skipped?.includes(column)) return 'unchecked';
  return wrong.includes(column) ? 'wrong' : 'matched';
}

export function cellLines(record: TrialRecord): string {
  const { table, task, rows } = record;
  const identity = fields(IDENTITY, record);
  const columns = Object.keys(task.columns ?? rows[0] ?? {});
  const graded = table?.rows ?? rows.map((_, actual): GradedRow => ({ key: '', kind: 'matched', actual, wrong: [] }));
  return csvLines(
    graded.flatMap((row) =>
      columns.map((column) => {
        const { value, how, raw, url, place } = rows[row.actual ?? -1]?.[column] ?? {};
        const number = row.actual === undefined ? '' : String(row.actual + 1);
        const result = resultOf(row, column, table?.columns ?? []);
        return [...identity, number, row.key, column, row.expected?.[column], value, result, how, raw, url, place];
      }),
    ),
  );
}
