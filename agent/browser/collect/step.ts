// What the parts of one `collect` step share.
import type { ActionOf } from '../../contract/action.ts';
import type { Typing } from './cells.ts';
import type { CollectHost } from './host.ts';
import type { Shaper } from './shape.ts';
import type { Sheet } from './sheet.ts';

export interface Step {
  host: CollectHost;
  action: ActionOf<'collect'>;
  sheet: Sheet;
  typing: Typing;
  shaper: Shaper;
}

export interface Done {
  /** What was done, and anything to know about it, for the planner. */
  lines: string[];
  /** For the record too. */
  notes: string[];
  incomplete?: string;
  /** The action with `like` and an element number resolved. */
  resolved?: ActionOf<'collect'>;
}
