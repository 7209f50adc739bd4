// Runs Proofrun's loop for an agent that acts through MCP.
import type { Vision } from '../../agent/contract/observation.ts';
import type { Claim } from '../../agent/contract/result.ts';
import { RemoteControl, type Toolbox } from '../../agent/planners/remote.ts';
import { Halt } from '../control/halt.ts';
import type { Actor, ActorInput } from './actor.ts';
import { loopActor } from './loop.ts';
import { Meter } from './usage.ts';

function runRemoteLoop(control: RemoteControl, input: ActorInput, meter: Meter): Promise<Claim> {
  const task = { ...input.task, goal: input.secrets.redact(input.task.goal) };
  const planner = control.planner(task, (usage) => meter.add(usage));
  return loopActor({ agent: 'mcp', source: 'external' }, () => planner, control.vision).act(input);
}

/** The actor of `proofrun mcp`. `signal` aborts with a Halt when the client disconnects. */
export function remoteActor(
  control: RemoteControl,
  { label, budget, signal }: { label: string; budget?: number; signal: AbortSignal },
): Actor {
  return {
    identity: { agent: label, source: 'external' },
    capabilities: { ownLoop: false },
    needsOwnBrowser: false,
    async act(input) {
      const meter = new Meter(input, budget);
      const metered = { ...input, signal: AbortSignal.any([meter.signal, signal]) };
      return runRemoteLoop(control, metered, meter).finally(() => meter.warnIfUnheld());
    },
  };
}

interface CommandTools extends Toolbox {
  /** Resolves when the loop has ended the trial, by `finish` or at a limit. */
  ended: Promise<void>;
  /** Ends the loop if it still runs. Returns its claim, if it had reached one. */
  stop(): Promise<Claim | undefined>;
}

/** The tools of a command agent. The loop starts with the first call, on the tab that the command used last. */
export function commandTools(input: ActorInput, meter: Meter, vision?: Vision): CommandTools {
  const control = new RemoteControl(input.task, vision);
  const stopping = new AbortController();
  const stopped = new Halt('failed', 'crashed', 'The command has ended.');
  let loop: Promise<Claim | undefined> | undefined;
  let onEnd = (): void => undefined;

  async function runLoop(): Promise<Claim | undefined> {
    const stage = { ...input.stage, page: input.stage.latestTab() ?? input.stage.page };
    const signal = AbortSignal.any([input.signal, stopping.signal]);
    try {
      // The stage already takes step pictures of a command agent.
      const claim = await runRemoteLoop(control, { ...input, stage, signal, stepPictures: false }, meter);
      control.end(claim);
      return claim;
    } catch (error) {
      control.end(error instanceof Halt ? error.claim : undefined);
      if (!signal.aborted) meter.abort(error);
      return undefined;
    } finally {
      onEnd();
    }
  }

  return {
    tools: control.tools,
    call(call) {
      if (!stopping.signal.aborted) loop ??= runLoop();
      return control.call(call);
    },
    ended: new Promise((resolve) => (onEnd = resolve)),
    async stop() {
      stopping.abort(stopped);
      control.end(stopped.claim);
      return loop;
    },
  };
}
