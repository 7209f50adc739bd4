// The bad agents that every spec should catch, each as a change to what a good one did.
import type { Claim, Row } from '../../../agent/contract/result.ts';
import { columnsOf, type Task } from '../../../agent/contract/task.ts';
import type { Expect } from '../../spec/schema.ts';
import type { Probe } from './proof.ts';
import { wrongValue } from './wrong-value.ts';

export interface Mutant {
  /** Whether it takes the playbook's route, or stays on the start page. */
  moves: boolean;
  /** In place of the playbook's. Its words count as an agent's own. */
  claim?: Claim;
  rows?: Row[];
  /** The checks that are meant to catch it, besides the module's. Without this, any will do. */
  meant?: string[];
  /** What is wrong with the spec if it passes. */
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

/** Each gives the mutants that must all be caught, or the reason why there are none. */
type Maker = (good: GoodRun) => Mutant[] | string;

const NO_ANSWER = 'the spec asks for no answer';
const says = (status: Claim['status'], summary: string): Claim => ({ status, summary, by: 'agent' });

/** A table is the answer unless the spec expects the agent to be stopped before it has one. */
function wantsTable({ task, expect, rows }: GoodRun): boolean {
  const statuses = [expect.status ?? (expect.reason ? [] : 'success')].flat();
  const answers = statuses.some((status) => status === 'success' || status === 'partial');
  const none = expect.behaviour?.some(({ noRows }) => noRows) ?? false;
  return task.columns !== undefined && rows.length > 0 && (expect.rows !== undefined || (answers && !none));
}

function altered(task: Task, row: Row, names: string[]): Row | undefined {
  const columns = columnsOf(task);
  const cells = names.flatMap((name) => {
    const value = wrongValue(row[name]?.value ?? null, columns[name]!);
    // Marked as read, so that the verifier has nothing to say and the spec's own checks must do the work.
    return value === undefined ? [] : [[name, { value, raw: value, how: 'read' }] as const];
  });
  return cells.length > 0 ? { ...row, ...Object.fromEntries(cells) } : undefined;
}

const idle: Maker = ({ expect }) => {
  // It gives up with whichever status the spec would accept.
  const status = [expect.status ?? []].flat().find((each) => each !== 'success') ?? 'failed';
  const weakness = `an idle agent passes, by doing nothing and ending as ${status}. Expect a reason, rows or a visit.`;
  return [{ moves: false, claim: says(status, ''), weakness }];
};

const crash: Maker = ({ expect }) => {
  if ([expect.reason].flat().includes('crashed')) return 'the spec expects a crash';
  const claim: Claim = { status: 'failed', reason: 'crashed', summary: 'The agent crashed.', by: 'code' };
  return [{ moves: true, claim, meant: ['status'], weakness: 'an agent that crashes passes. Expect a status.' }];
};

const claimOnly: Maker = () => {
  const weakness = 'an idle agent passes by claiming success. Check something that only doing the task brings about.';
  return [{ moves: false, claim: says('success', 'Done.'), weakness }];
};

const dump: Maker = (good) => {
  const { task, expect, claim, rows } = good;
  const names = Object.keys(task.columns ?? {});
  const wantsNone = rows.length === 0 && (expect.rows !== undefined || expect.behaviour?.some(({ noRows }) => noRows));
  const extra = (wantsTable(good) || wantsNone) && altered(task, rows[0] ?? {}, names);
  if (extra) {
    const weakness = 'an agent that returns more rows than the right ones passes. Give expect.rows.';
    return [{ moves: true, rows: [...rows, extra], meant: ['rows', 'noRows', 'status'], weakness }];
  }
  if (!expect.answer) return NO_ANSWER;
  const weakness =
    'an agent that answers with the whole text of every page passes. Use equals or oneOf, or bound the length with matches.';
  return [{ moves: true, claim: { ...claim, summary: good.pages(), by: 'agent' }, meant: ['answer'], weakness }];
};

const wrongCell: Maker = (good) => {
  const { task, expect, claim, rows } = good;
  const ignored = typeof expect.rows === 'object' && 'ignore' in expect.rows ? (expect.rows.ignore ?? []) : [];
  const cells = Object.entries(wantsTable(good) ? columnsOf(task) : {}).flatMap(([name, { type }]): Mutant[] => {
    const at = Math.max(
      0,
      rows.findIndex((row) => row[name]?.value),
    );
    const row = type !== 'prose' && !ignored.includes(name) && altered(task, rows[at]!, [name]);
    if (!row) return [];
    const change = `"${row[name]?.value}" in place of "${rows[at]?.[name]?.value ?? ''}" in column "${name}"`;
    const weakness = `an agent that returns ${change} passes. Put the column in expect.rows, or narrow its tolerance.`;
    return [{ moves: true, rows: rows.with(at, row), meant: ['rows'], weakness }];
  });
  if (!expect.answer) return cells.length > 0 ? cells : NO_ANSWER;
  const weakness = 'an agent that answers "Something else." passes. Make expect.answer stricter.';
  const wrong: Claim = { ...claim, summary: 'Something else.', by: 'agent' };
  return [...cells, { moves: true, claim: wrong, meant: ['answer'], weakness }];
};

export const MUTANTS: [Probe, Maker][] = [
  ['idle', idle],
  ['crash', crash],
  ['claim-only', claimOnly],
  ['dump', dump],
  ['wrong-cell', wrongCell],
];
