// The actor that runs a planner in Proofrun's own loop.
import { openBrowser } from '../../agent/actions/browser.ts';
import type { Planner } from '../../agent/contract/agent.ts';
import { eventsOf } from '../../agent/contract/events.ts';
import type { Vision } from '../../agent/contract/observation.ts';
import type { Claim } from '../../agent/contract/result.ts';
import { taskLimits } from '../../agent/contract/task.ts';
import { runLoop } from '../../agent/loop.ts';
import { matchesRequest, matchesUrl } from '../spec/match.ts';
import { Halt } from '../control/halt.ts';
import type { Actor, ActorIdentity, ActorInput } from './actor.ts';

export type PlannerFactory = (input: ActorInput) => Planner;

async function runPlanner(planner: Planner, input: ActorInput, vision?: Vision): Promise<Claim> {
  const { task, stage, journal, signal, operator, startUrl, stepPictures, onPage } = input;
  const { page, guards, reopen } = stage;
  const held = (): boolean => operator.holding;
  const patterns = { matchesUrl, matchesRequest };
  const options = { page, task, journal, guards, signal, stepPictures, reopen, onPage, held, patterns };
  const open = input.prepared ? page.context().pages() : [];
  const browser = await openBrowser({ ...options, otherTabs: open.filter((each) => each !== page) });
  try {
    const limits = taskLimits(task);
    const claim = await runLoop({ planner, gate: operator, browser, journal, signal, startUrl, limits, vision });
    // If the task needs a screenshot and the agent took none, the harness takes one, as it does for every kind of agent.
    const hasScreenshot = eventsOf(input.events, 'artifact').some(({ artifact }) => artifact.kind === 'screenshot');
    if (task.evidence?.includes('screenshot') && !hasScreenshot)
      await browser.act({ action: 'screenshot', name: 'final', fullPage: true });
    return claim;
  } catch (error) {
    if (signal.reason instanceof Halt && signal.reason.claim.reason === 'seconds') planner.onTimeout?.();
    throw error;
  } finally {
    await browser.close();
  }
}

export function loopActor(identity: ActorIdentity, createPlanner: PlannerFactory, vision?: Vision): Actor {
  return {
    identity,
    capabilities: { ownLoop: false },
    needsOwnBrowser: false,
    act: async (input) => runPlanner(createPlanner(input), input, vision),
  };
}
