// What `collect` needs from the browser session.
import type { Frame, Page } from 'playwright';
import type { Guards } from '../../contract/agent.ts';
import type { Journal } from '../../contract/events.ts';
import type { ActResult, Wall } from '../../contract/observation.ts';
import type { DurableTarget, Target } from '../../contract/target.ts';
import type { Task } from '../../contract/task.ts';

export interface Witnessed {
  httpStatus?: number;
  wall?: Wall;
  /** Requests that outlasted settling. `asked` if input began one, so that what is shown is likely to change. */
  unanswered: { address: string; asked: boolean }[];
}

export interface CollectHost {
  task: Task;
  journal: Journal;
  guards: Guards;
  /** The active tab. */
  page(): Page;
  /** Its visible frames that can be read, the main one first. */
  frames(): Promise<Frame[]>;
  /** Holds one piece of work to the page-read deadline. Let what it throws pass: the session makes a result of it. */
  read<T>(what: string, work: () => Promise<T>): Promise<T>;
  /** Waits until the page is quiet. */
  settle(): Promise<void>;
  /** A control's durable form, or the failure that names what was found instead. */
  durable(target: Target): Promise<{ target: DurableTarget } | ActResult>;
  /** Clicks and settles; `absent` when the control is missing or disabled, as on the last page. */
  follow(target: DurableTarget): Promise<ActResult | 'absent'>;
  /** A usable control that plainly leads to more rows, in words. */
  pager(): Promise<string | undefined>;
  /** Navigates the active tab and settles. */
  open(url: string): Promise<ActResult>;
  /** Saves the page's text as evidence, and says whether the page is an error or stands in the way. */
  witness(): Promise<Witnessed>;
  /** Saves a full-page screenshot as evidence. */
  screenshot(name: string): Promise<ActResult>;
}
