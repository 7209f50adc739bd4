// The bad agents that every spec should catch, each as a change to what a good one did.
import type { Claim, Row } from '../../agent/contract/result.ts';
import { taskColumns, type Column, type Task } from '../../agent/contract/task.ts';
import { isNumeric, parseAmount } from '../../agent/values/index.ts';
import type { Expect } from '../spec/expect.ts';
import type { Probe } from './proof.ts';

/** How a bad agent differs from the playbook. */
export interface Mutation {
  /** Whether it takes the playbook's route. Otherwise it stays on the start page. */
  takesRoute: boolean;
  /** Replaces the playbook's claim, and counts as an agent's own words. */
  claim?: Claim;
  rows?: Row[];
}

export interface Mutant extends Mutation {
  /** The checks that should catch it, besides the module's. If absent, any check may. */
  caughtBy?: string[];
  /** What is wrong with the spec if this mutant passes. */
  weakness: string;
}

/** What a good agent returned, and the text of the pages that it saw. */
export interface GoodRun {
  task: Task;
  expect: Expect;
  claim: Claim;
  rows: Row[];
  pages: () => string;
}

/** Returns the mutants that the spec must catch, or the reason why this kind does not apply. */
type MutantMaker = (good: GoodRun) => Mutant[] | string;

const DAY_MS = 86_400_000;
const NO_ANSWER = 'the spec asks for no answer';
const agentClaim = (status: Claim['status'], summary: string): Claim => ({ status, summary, by: 'agent' });

/** A table is the answer unless the spec expects the agent to be stopped before it has one. */
function wantsTable({ task, expect, rows }: GoodRun): boolean {
  const statuses = [expect.status ?? (expect.reason ? [] : 'success')].flat();
  const answers = statuses.some((status) => status === 'success' || status === 'partial');
  const none = expect.behaviour?.some(({ noRows }) => noRows) ?? false;
  return task.columns !== undefined && rows.length > 0 && (expect.rows !== undefined || (answers && !none));
}

/** A clearly wrong value of the column's type, if it has another. A number is off by half, beyond any sane tolerance. */
function wrongValue(value: string | null, column: Column): string | undefined {
  if (isNumeric(column)) {
    const amount = parseAmount(value ?? '0');
    if (!amount) return '1';
    const wrong = amount.number.plus(amount.number.abs().div(2).round()).plus(1);
    return [amount.currency, wrong.toFixed()].filter(Boolean).join(' ');
  }
  switch (column.type) {
    case 'date':
      return new Date((Date.parse(value ?? '') || 0) + DAY_MS).toISOString().slice(0, 10);
    case 'datetime':
      return value?.startsWith('2000') ? '2001-01-01T00:00:00' : '2000-01-01T00:00:00';
    case 'month':
      return value === 'January' ? 'February' : 'January';
    case 'duration':
      return value === '1000h' ? '1h' : '1000h';
    case 'boolean':
      return String(value !== 'true');
    case 'enum':
      return column.values?.find((other) => other.toLowerCase() !== value?.toLowerCase());
    case 'url':
      return new URL('/somewhere-else', URL.canParse(value ?? '') ? (value ?? '') : 'https://example.test').href;
    default:
      return 'something else';
  }
}

function withWrongCells(task: Task, row: Row, names: string[]): Row | undefined {
  const columns = taskColumns(task);
  const cells = names.flatMap((name) => {
    const value = wrongValue(row[name]?.value ?? null, columns[name]!);
    // The cell is marked as read so that the verifier accepts it, and only the spec's own checks can catch it.
    return value === undefined ? [] : [[name, { value, raw: value, how: 'read' }] as const];
  });
  return cells.length > 0 ? { ...row, ...Object.fromEntries(cells) } : undefined;
}

const idle: MutantMaker = ({ expect }) => {
  // It gives up with whichever status the spec would accept.
  const status = [expect.status ?? []].flat().find((each) => each !== 'success') ?? 'failed';
  const weakness = `an idle agent passes, by doing nothing and ending as ${status}. Expect a reason, rows or a visit.`;
  return [{ takesRoute: false, claim: agentClaim(status, ''), weakness }];
};

const crash: MutantMaker = ({ expect }) => {
  if ([expect.reason].flat().includes('crashed')) return 'the spec expects a crash';
  const claim: Claim = { status: 'failed', reason: 'crashed', summary: 'The agent crashed.', by: 'code' };
  return [
    { takesRoute: true, claim, caughtBy: ['status'], weakness: 'an agent that crashes passes. Expect a status.' },
  ];
};

const claimOnly: MutantMaker = () => {
  const weakness = 'an idle agent passes by claiming success. Check something that only doing the task brings about.';
  return [{ takesRoute: false, claim: agentClaim('success', 'Done.'), weakness }];
};

const dump: MutantMaker = (good) => {
  const { task, expect, claim, rows } = good;
  const names = Object.keys(task.columns ?? {});
  const wantsNone = rows.length === 0 && (expect.rows !== undefined || expect.behaviour?.some(({ noRows }) => noRows));
  const extra = (wantsTable(good) || wantsNone) && withWrongCells(task, rows[0] ?? {}, names);
  if (extra) {
    const weakness = 'an agent that returns more rows than the right ones passes. Give expect.rows.';
    return [{ takesRoute: true, rows: [...rows, extra], caughtBy: ['rows', 'noRows', 'status'], weakness }];
  }
  if (!expect.answer) return NO_ANSWER;
  const weakness =
    'an agent that answers with the whole text of every page passes. Use equals or oneOf, or bound the length with matches.';
  return [
    { takesRoute: true, claim: { ...claim, summary: good.pages(), by: 'agent' }, caughtBy: ['answer'], weakness },
  ];
};

const wrongCell: MutantMaker = (good) => {
  const { task, expect, claim, rows } = good;
  const ignored = typeof expect.rows === 'object' && 'ignore' in expect.rows ? (expect.rows.ignore ?? []) : [];
  const cells = Object.entries(wantsTable(good) ? taskColumns(task) : {}).flatMap(([name, { type }]): Mutant[] => {
    const firstFilled = rows.findIndex((row) => row[name]?.value);
    const at = Math.max(0, firstFilled);
    const row = type !== 'prose' && !ignored.includes(name) && withWrongCells(task, rows[at]!, [name]);
    if (!row) return [];
    const change = `"${row[name]?.value}" in place of "${rows[at]?.[name]?.value ?? ''}" in column "${name}"`;
    const weakness = `an agent that returns ${change} passes. Put the column in expect.rows, or narrow its tolerance.`;
    return [{ takesRoute: true, rows: rows.with(at, row), caughtBy: ['rows'], weakness }];
  });
  if (!expect.answer) return cells.length > 0 ? cells : NO_ANSWER;
  const weakness = 'an agent that answers "Something else." passes. Make expect.answer stricter.';
  const wrong: Claim = { ...claim, summary: 'Something else.', by: 'agent' };
  return [...cells, { takesRoute: true, claim: wrong, caughtBy: ['answer'], weakness }];
};

export const MUTANTS: [Probe, MutantMaker][] = [
  ['idle', idle],
  ['crash', crash],
  ['claim-only', claimOnly],
  ['dump', dump],
  ['wrong-cell', wrongCell],
];
