// What the parts of one `collect` step pass to each other.
import type { Miss } from '../../contract/observation.ts';
import type { DurableTarget } from '../../contract/target.ts';
import type { TypingContext } from '../../extract/cells.ts';
import type { RowSource } from '../../extract/messages.ts';
import type { ResultTable } from '../../extract/result-table.ts';
import type { UnfinishedLists } from '../../extract/unfinished.ts';
import type { CollectHost } from '../collect-host.ts';
import type { ExactForm } from './exact.ts';

export interface Step {
  host: CollectHost;
  results: ResultTable;
  typing: TypingContext;
  exact: ExactForm;
  unfinished: UnfinishedLists;
}

export interface StepReport {
  /** Sentences that tell the planner what was done. */
  lines: string[];
  /** Sentences that go to the planner and into the trial's notes. */
  notes: string[];
  /** Why rows or cells may be missing. */
  incomplete?: string;
  /** The `next` control, if the list's first page has more pages but no such control. */
  miss?: Miss;
  /** A recorded playbook stores these fields. They replace the `like` example and any element number in `next`. */
  resolved?: RowSource & { next?: DurableTarget };
}
