// What a step asks of the code that takes it through a list.
import type { DurableTarget } from '../../contract/target.ts';
import type { PageRows, RowSource } from './messages.ts';

export const MAX_ROWS = 100_000;

export interface Route {
  source: RowSource;
  next?: DurableTarget;
  scroll: boolean;
  /** The step has a limit that will end an endless list. */
  bounded: boolean;
  /** How many more rows are of use. */
  wanted(): number;
  /** Called on arriving at a later page. Returns why it cannot be read, if so. */
  arrive(): Promise<string | undefined>;
  /** `offset` rows of the same list came before these. */
  take(page: PageRows, url: string, offset: number): void;
}
