// Notices an agent that is getting nowhere: repeating itself, going in circles, or failing again and again.
import { givenTargets, type Action } from './actions/index.ts';
import type { ActResult, Observation } from './contract/observation.ts';
import type { Claim } from './contract/result.ts';

const REPEATS = 3;
const FAILURES = 6;

type RepeatCheck = { warning?: string; ending?: Claim };

export class Progress {
  private readonly counts = new Map<string, number>();
  private readonly tried = new Set<string>();
  private failures: ActResult[] = [];
  private lastUrl = '';
  /** The fingerprint of the page before the last action, if that action was a wait. */
  private waitedOn?: string;
  private readonly pixels: () => Promise<string>;

  /** `pixels` returns a hash of what the window shows. */
  constructor(pixels: () => Promise<string>) {
    this.pixels = pixels;
  }

  /** Counts the tries of this action from this page. A new row, or any action not tried before, resets the count. */
  private async countTries(action: Action, description: string, page: Observation, rowCount: number): Promise<number> {
    const { url, fingerprint } = page;
    // Element numbers change each time a page loads, so targets are compared by the action's description instead.
    const ignored = ['why', ...givenTargets(action).map(({ key }) => key)];
    const fields = Object.entries(action).filter(([key, value]) => value !== undefined && !ignored.includes(key));
    const attempt = JSON.stringify([description, fields, rowCount]);
    // An agent that goes through the same pages to enter a different record each time is making progress.
    if (!this.tried.has(attempt)) this.counts.clear();
    this.tried.add(attempt);
    // A page with a clock on it never looks the same twice, so coming back to an address counts as well.
    const returns = url === this.lastUrl ? 0 : this.count(url + attempt);
    this.lastUrl = url;
    // An agent that watches a changing page is not going in circles, even if the page repeats itself.
    const isWatching = action.action === 'wait' && this.waitedOn !== undefined && this.waitedOn !== fingerprint;
    this.waitedOn = action.action === 'wait' ? fingerprint : undefined;
    if (isWatching) return 1;
    // A picture costs time, so none is taken until the text repeats. The first try then counts as alike.
    const isFirst = this.count(fingerprint + attempt) === 1;
    const alike = isFirst ? 0 : this.count(`${fingerprint} ${await this.pixels()} ${attempt}`);
    return Math.max(returns, alike + 1);
  }

  private count(key: string): number {
    const count = (this.counts.get(key) ?? 0) + 1;
    this.counts.set(key, count);
    return count;
  }

  /** Call this before an action. The third identical try gets a warning, and the fourth ends the trial. */
  async checkRepeats(action: Action, description: string, page: Observation, rowCount: number): Promise<RepeatCheck> {
    const tries = await this.countTries(action, description, page, rowCount);
    if (tries < REPEATS) return {};
    const fact = `${description} has been tried ${REPEATS} times from this same page, with nothing gained`;
    if (tries === REPEATS)
      return { warning: `You are going in circles: ${fact}. Do something else, or finish. Once more ends the task.` };
    const summary = `The agent would not change course: ${fact}.`;
    return { ending: { status: 'failed', reason: 'loop', summary, by: 'code' } };
  }

  /** Call this after an action. The sixth failure in a row ends the trial. */
  checkFailures(result: ActResult): Claim | undefined {
    if (result.failure === 'rejected') return undefined;
    this.failures = result.failure ? [...this.failures, result] : [];
    if (this.failures.length < FAILURES) return undefined;
    const reason = this.failures.every(({ failure }) => failure === 'unreachable') ? 'unreachable' : 'errors';
    const report = [...new Set(this.failures.map(({ message }) => message))].join('\n');
    return { status: 'failed', reason, summary: `${FAILURES} actions failed in a row:\n${report}`, by: 'code' };
  }
}
