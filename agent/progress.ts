// Notices an agent that is getting nowhere: repeating itself, going in circles, or failing again and again.
import type { Action } from './contract/action.ts';
import type { ActResult, Observation } from './contract/observation.ts';
import type { Claim } from './contract/result.ts';

const REPEATS = 3;
const FAILURES = 6;

export class Progress {
  private readonly counts = new Map<string, number>();
  private readonly tried = new Set<string>();
  private failures: ActResult[] = [];
  private lastUrl = '';

  /** How many times this has now been tried from the same place, with no new rows and nothing new tried between. */
  private count(action: Action, description: string, { url, fingerprint }: Observation, rowCount: number): number {
    // Element numbers change from one load of a page to the next; the description does not.
    const what = JSON.stringify([description, { ...action, why: undefined, target: undefined }, rowCount]);
    // Going round the same pages to enter another record each time is work, not a circle.
    if (!this.tried.has(what)) this.counts.clear();
    this.tried.add(what);
    // A page with a clock on it never looks the same twice, so coming back to an address counts as well.
    const places = url === this.lastUrl ? [fingerprint] : [fingerprint, url];
    this.lastUrl = url;
    const counts = places.map((place) => {
      const count = (this.counts.get(place + what) ?? 0) + 1;
      this.counts.set(place + what, count);
      return count;
    });
    return Math.max(...counts);
  }

  /** Before acting: a warning at the third identical try, and the end of the trial at the fourth. */
  review(action: Action, description: string, observation: Observation, rowCount: number): string | Claim | undefined {
    const count = this.count(action, description, observation, rowCount);
    if (count < REPEATS) return undefined;
    const fact = `${description} has been tried ${REPEATS} times from this same page, with nothing gained`;
    if (count === REPEATS)
      return `You are going in circles: ${fact}. Do something else, or finish. Once more ends the task.`;
    return { status: 'failed', reason: 'loop', summary: `The agent would not change course: ${fact}.`, by: 'code' };
  }

  /** After acting: the end of the trial at the sixth failure in a row. */
  tally(result: ActResult): Claim | undefined {
    if (result.failure === 'rejected') return undefined;
    this.failures = result.failure ? [...this.failures, result] : [];
    if (this.failures.length < FAILURES) return undefined;
    const reason = this.failures.every(({ failure }) => failure === 'unreachable') ? 'unreachable' : 'errors';
    const report = [...new Set(this.failures.map(({ message }) => message))].join('\n');
    return { status: 'failed', reason, summary: `${FAILURES} actions failed in a row:\n${report}`, by: 'code' };
  }
}
