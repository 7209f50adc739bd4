// The rows of one step. They are saved to the result table page by page, so a trial that ends early keeps them.
import { pluralize } from '../../contract/format.ts';
import type { ActResult } from '../../contract/observation.ts';
import type { Cell } from '../../contract/result.ts';
import { typeRows, type RawRow, type WorkingRow } from '../../extract/cells.ts';
import { listSome, quote } from '../../extract/match.ts';
import type { PlanOf } from '../../extract/plan.ts';
import { createAppender, joinRows } from '../../extract/result-table.ts';
import type { Step, StepReport } from './step.ts';

export const MAX_ROWS = 100_000;

function isUnchanged(row: WorkingRow, before: WorkingRow): boolean {
  const isSameCell = ([key, { value, invalid }]: [string, Cell]): boolean =>
    before.cells.get(key)?.value === value && before.cells.get(key)?.invalid === invalid;
  return row.origin === before.origin && [...row.cells].every(isSameCell);
}

export class Batch {
  readonly #step: Step;
  readonly #plan: PlanOf<'list' | 'row'>;
  readonly #earlier: readonly WorkingRow[];
  readonly #append: ReturnType<typeof createAppender>;
  readonly #rawRows: RawRow[] = [];
  #kept: WorkingRow[] = [];
  #additions = 0;

  constructor(step: Step, plan: PlanOf<'list' | 'row'>) {
    this.#step = step;
    this.#plan = plan;
    this.#earlier = plan.replace ? [] : step.results.workingRows;
    this.#append = createAppender(this.#earlier);
  }

  get read(): number {
    return this.#rawRows.length;
  }

  /** How many more rows are worth reading. */
  get wanted(): number {
    const limit = this.#plan.join === undefined ? this.#plan.shaper.readLimit : undefined;
    return Math.min(MAX_ROWS - this.read, (limit ?? Infinity) - this.#kept.length);
  }

  add(rows: RawRow[]): void {
    const { shaper, join } = this.#plan;
    const fitting = rows.slice(0, MAX_ROWS - this.read);
    for (const row of fitting) this.#rawRows.push(row);
    this.#additions++;
    if (join !== undefined) return;
    this.#kept = this.#kept.concat(shaper.computeAndFilter(typeRows(fitting, this.#step.typing)));
    this.#step.results.set(this.#append(this.#kept.slice(0, shaper.readLimit)).rows);
  }

  close(): StepReport | ActResult {
    const { shaper, join } = this.#plan;
    if (join !== undefined) return this.#join(join);
    if (this.#additions > 1) this.#retype();
    const final = shaper.sortAndLimit(this.#kept);
    const { rows, repeated } = this.#append(final);
    this.#step.results.set(rows);
    const lines = [];
    if (this.#kept.length < this.read) lines.push(`\`where\` left out ${this.read - this.#kept.length}.`);
    else if (shaper.hasFilter) lines.push('`where` left out none. It matches a whole cell: use * for the rest of one.');
    if (final.length < this.#kept.length) lines.push(`\`limit\` kept ${final.length}.`);
    if (repeated > 0) lines.push(`${repeated} had been collected already, and were not added again.`);
    return { lines, notes: [] };
  }

  /** Parses every page's cells again, because a later page may reveal the date order or the decimal mark. */
  #retype(): void {
    const retyped = this.#plan.shaper.computeAndFilter(typeRows(this.#rawRows, this.#step.typing));
    this.#kept = retyped.map((row, index) => {
      const before = this.#kept[index];
      return before && isUnchanged(row, before) ? before : row;
    });
  }

  #join(on: string): StepReport | ActResult {
    const { shaper } = this.#plan;
    const fresh = typeRows(this.#rawRows, this.#step.typing);
    const toLastRow = on === 'last' && !fresh[0]?.cells.has('last');
    if (toLastRow && fresh.length > 1) {
      const message = `\`join: last\` takes one row, and ${fresh.length} were read. Join on a column instead.`;
      return { failure: 'invalid', message };
    }
    const { rows, changed, unmatched, ambiguous } = joinRows(this.#earlier, fresh, toLastRow ? undefined : on);
    const list = (values: string[]): string => listSome(values.map((value) => quote(value)));
    if (changed.size === 0 && ambiguous.length === 0) {
      const message = `No row collected so far has the ${on} ${list(unmatched) || 'of any row here'}.`;
      return { failure: 'target', message };
    }
    const shaped = rows.flatMap((row) => (changed.has(row) ? shaper.computeAndFilter([row]) : row));
    this.#step.results.set(shaper.sortAndLimit(shaped));
    const lines = [`Joined to ${pluralize(changed.size, 'row')}.`];
    if (unmatched.length > 0) lines.push(`No row has the ${on} ${list(unmatched)}.`);
    if (ambiguous.length === 0) return { lines, notes: [] };
    const incomplete = `Several different rows have the ${on} ${list(ambiguous)}, so none of them was joined.`;
    return { lines, notes: [], incomplete };
  }
}
