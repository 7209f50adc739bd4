// Writes trials.csv, with one line for each trial, and cells.csv, with one line for each cell of each answer.
import { appendFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { cannotWrite, writeAtomically } from '../trial/store/disk.ts';
import { isGraded, type GradedRow, type TrialRecord } from '../trial/store/record.ts';
import { failureCause, trialScore } from '../trial/store/score.ts';
import { conditionName, failureCategory } from '../stats/sample.ts';
import { csvLines } from '../trial/store/csv.ts';
import { gradedRows } from './format.ts';

export const CSV_FILES = ['trials.csv', 'cells.csv'];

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
  category: failureCategory,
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
  // New columns go last, for programs that find a column by its position.
  case: (record) => record.case,
  score: trialScore,
  cause: failureCause,
  tags: ({ tags }) => tags?.join(' '),
  min_score: ({ gate }) => gate?.minScore,
  condition: ({ condition }) => condition,
  exposed: ({ condition, exposed }) => (conditionName(condition) ? (exposed ?? false) : undefined),
  confidence: ({ confidence }) => confidence,
  usage_self_reported: ({ usage }) => usage && usage.selfReported === true,
  min_robustness: ({ gate }) => gate?.minRobustness,
  sequential: ({ gate }) => gate?.sequential,
};

const text = (field: Field): string => String(typeof field === 'boolean' ? Number(field) : (field ?? ''));
const fields = (columns: typeof IDENTITY, record: TrialRecord): string[] =>
  Object.values(columns).map((read) => text(read(record)));

const CELL_COLUMNS = [
  'row',
  'key',
  'column',
  'expected',
  'actual',
  'result',
  'how',
  'raw',
  'page',
  'place',
  'case',
  'condition',
];

function cellResult({ kind, wrong, skipped }: GradedRow, column: string, compared: string[]): string {
  if (kind !== 'matched' && kind !== 'wrong') return kind;
  if (!compared.includes(column) || skipped?.includes(column)) return 'unchecked';
  return wrong.includes(column) ? 'wrong' : 'matched';
}

export function cellLines(record: TrialRecord): string {
  const { table, task, rows } = record;
  const identity = fields(IDENTITY, record);
  const columns = Object.keys(task.columns ?? rows[0] ?? {});
  return csvLines(
    gradedRows(record).flatMap((row) =>
      columns.map((column) => {
        const { value, how, raw, url, place } = rows[row.actual ?? -1]?.[column] ?? {};
        const number = row.actual === undefined ? '' : String(row.actual + 1);
        const result = cellResult(row, column, table?.columns ?? []);
        const cell = [row.key, column, row.expected?.[column], value, result];
        return [...identity, number, ...cell, how, raw, url, place, record.case, record.condition];
      }),
    ),
  );
}

/** Cells go to a draft file as each trial is added, because a long run's cells may not fit in memory. */
export class CsvWriter {
  private readonly dir: string;
  private readonly cellsDraft: string;
  private readonly trials: { id: string; trial: number; line: string[] }[] = [];

  constructor(runDir: string) {
    this.dir = runDir;
    this.cellsDraft = join(runDir, `cells.csv.${process.pid}.tmp`);
    writeAtomically(this.cellsDraft, csvLines([[...Object.keys(IDENTITY), ...CELL_COLUMNS]]));
  }

  add(records: TrialRecord[]): void {
    for (const record of records) this.trials.push({ id: record.id, trial: record.trial, line: fields(TRIAL, record) });
    try {
      for (const record of records.filter(isGraded)) appendFileSync(this.cellsDraft, cellLines(record));
    } catch (error) {
      throw cannotWrite(join(this.dir, 'cells.csv'), error);
    }
  }

  finish(): void {
    this.trials.sort((a, b) => a.id.localeCompare(b.id, 'en') || a.trial - b.trial);
    writeAtomically(
      join(this.dir, 'trials.csv'),
      csvLines([Object.keys(TRIAL), ...this.trials.map(({ line }) => line)]),
    );
    renameSync(this.cellsDraft, join(this.dir, 'cells.csv'));
  }
}
