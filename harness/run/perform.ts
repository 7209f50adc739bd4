// Lets the agent act on an open stage, whatever kind it is, until it ends or is cut short.
import { openBrowser } from '../../agent/browser/index.ts';
import { eventsOf } from '../../agent/contract/events.ts';
import type { Claim } from '../../agent/contract/result.ts';
import { limitsOf } from '../../agent/contract/task.ts';
import { runLoop } from '../../agent/loop.ts';
import type { Page } from 'playwright';
import { Halt } from '../control/halt.ts';
import type { Operator } from '../control/operator.ts';
import type { Actor } from './actor.ts';
import type { AgentRun } from './external.ts';
import type { FileJournal } from './journal.ts';

interface Performance extends AgentRun {
  actor: Actor;
  journal: FileJournal;
  gate: Operator;
  vars: Record<string, string>;
  runDir: string;
  startUrl?: string;
  stepPictures: boolean;
  onPage: (page: Page) => void;
}

async function act(input: Performance): Promise<Claim> {
  const { actor, task, stage, journal, signal, gate, startUrl, stepPictures, onPage } = input;
  if ('run' in actor) return actor.run(input);

  const planner = actor.planner(input);
  const { page, guards, reopen } = stage;
  const browser = await openBrowser({
    page,
    task,
    journal,
    guards,
    signal,
    stepPictures,
    reopen,
    onPage,
    held: () => gate.holding,
  });
  try {
    const claim = await runLoop({ planner, gate, browser, journal, signal, startUrl, limits: limitsOf(task) });
    // As for any other agent, the harness supplies the picture of where it ended if it took none itself.
    const taken = eventsOf(journal.events, 'artifact').some(({ artifact }) => artifact.kind === 'screenshot');
    if (task.evidence?.includes('screenshot') && !taken)
      await browser.act({ action: 'screenshot', name: 'final', fullPage: true });
    return claim;
  } finally {
    await browser.close();
  }
}

export async function perform(input: Performance): Promise<Claim> {
  try {
    const claim = await act(input);
    input.signal.throwIfAborted();
    return claim;
  } catch (error) {
    const cause: unknown = input.signal.aborted ? input.signal.reason : error;
    if (cause instanceof Halt) return cause.claim;
    throw cause;
  }
}
