// Lists the controls of an open page as targets that a playbook can hold.
import { locate } from '../../agent/browser/locate.ts';
import { buildObservation } from '../../agent/browser/observe.ts';
import { patternFor, type PageContext } from '../../agent/browser/search.ts';
import { ActionError } from '../../agent/browser/deadline.ts';
import { Session, type BrowserOptions } from '../../agent/browser/session.ts';
import type { Snapshot } from '../../agent/browser/snapshot.ts';
import { View } from '../../agent/browser/view.ts';
import type { DurableTarget } from '../../agent/contract/target.ts';
import { PLACE_MARKS } from '../../agent/documents/marks.ts';
import { forPlanner } from '../../agent/documents/render.ts';
import { escapeBraces } from '../../agent/planners/stale.ts';
import { matchesRequest, matchesUrl } from '../spec/match.ts';
import { inline } from './edit-yaml.ts';

const LOOKUP_SECONDS = 10;

export interface ListedTarget {
  /** The control's number in the page's text. */
  control: number;
  target: DurableTarget;
  /** The line to paste into a step. */
  write: string;
}

/** The controls that a role and a name alone will find. A name that is hidden or redacted could be any other. */
function plainTargets({ session }: PageContext, { controls }: Snapshot): Map<number, DurableTarget> {
  const counts = new Map<string, number>();
  for (const { role, name } of controls.values())
    counts.set(`${role} ${name}`, (counts.get(`${role} ${name}`) ?? 0) + 1);
  const plain = [...controls].filter(
    ([, { role, name }]) => counts.get(`${role} ${name}`) === 1 && !counts.has(`${role} `) && !name.includes('{{'),
  );
  return new Map(plain.map(([number, { role, name }]) => [number, { role, name: patternFor(session, name) }]));
}

/** Telling controls of one name apart takes a search of the page for each, so the time for it is limited. */
async function targetsFor(context: PageContext, snapshot: Snapshot, numbers: number[]): Promise<ListedTarget[]> {
  const found = plainTargets(context, snapshot);
  await context.session.deadlines.attempt(LOOKUP_SECONDS, async (signal) => {
    for (const number of numbers.filter((each) => !found.has(each))) {
      try {
        found.set(number, (await locate({ ...context, signal }, number)).durable);
      } catch (error) {
        if (!(error instanceof ActionError) || error.failure !== 'target') throw error;
      }
    }
  });
  return numbers.flatMap((control) => {
    const durable = found.get(control);
    if (!durable) return [];
    const { name = '', row } = durable;
    const target = { ...durable, name: escapeBraces(name), ...(row !== undefined && { row: escapeBraces(row) }) };
    return { control, target, write: `target: ${inline(target)}` };
  });
}

/** `shown` is the observation's text. With `all`, the page's whole text takes its place. */
export async function listTargets(
  options: Pick<BrowserOptions, 'page' | 'task' | 'journal' | 'guards' | 'signal'>,
  shown: string,
  all = false,
): Promise<{ text: string; targets: ListedTarget[]; unlisted: number }> {
  const session = new Session({ ...options, stepPictures: false, patterns: { matchesUrl, matchesRequest } });
  const view = new View(session);
  try {
    const snapshot = await session.deadlines.attempt(session.limits.readSeconds, (signal) => view.read(signal));
    view.observed = snapshot;
    const whole = all && snapshot && buildObservation(snapshot, forPlanner(snapshot.document).replace(PLACE_MARKS, ''));
    const text = whole ? whole.text : shown;
    const numbers = [...new Set([...text.matchAll(/\[#(\d+) /g)].map(([, number]) => Number(number)))];
    const targets = snapshot ? await targetsFor({ session, view, signal: options.signal }, snapshot, numbers) : [];
    return { text, targets, unlisted: numbers.length - targets.length };
  } finally {
    await session.close();
  }
}
