// Runs an agent that has its own loop: a function that is given a page, or a command.
import { errors, type Page } from 'playwright';
import { initScript } from '../../agent/browser/bridge.ts';
import { errorMessage } from '../../agent/contract/errors.ts';
import { truncate } from '../../agent/contract/format.ts';
import type { Vision } from '../../agent/contract/observation.ts';
import type { Claim } from '../../agent/contract/result.ts';
import { taskLimits, type Task } from '../../agent/contract/task.ts';
import { untilAborted } from '../control/halt.ts';
import type { ActorInput, TrialLabels } from './actor.ts';
import { crashed, recordAnswer, type AgentAnswer } from './answer.ts';
import { runCommand } from './command.ts';
import { recordProgress, saveLog, type ProgressLine } from './progress.ts';
import { Meter } from './usage.ts';

interface AgentInput extends Partial<TrialLabels> {
  task: Task;
  page: Page;
  /** The secrets' values, by name. */
  secrets: Record<string, string>;
  /** This aborts when time or money runs out, or the operator stops the trial. */
  signal: AbortSignal;
  /** Takes the lines that a command would print: a step, a note or usage. */
  report: (line: ProgressLine) => void;
}

export type Agent = (input: AgentInput) => Promise<AgentAnswer>;

/** A command is killed if it is still running this long after its answer. */
const EXIT_MS = 3000;

/** Opens the task's start page. If that fails, it returns a claim that says why. */
async function openStartPage({
  task,
  stage: { page, guards, cdpUrl },
  signal,
}: ActorInput): Promise<Claim | undefined> {
  if (task.url === undefined || page.url() === task.url) return undefined;
  const timeout = taskLimits(task).actionSeconds * 1000;
  // The MCP tools need their script in a page before the page's own. Later pages get it only if the tools are used.
  const script = cdpUrl === undefined ? undefined : await page.addInitScript(initScript());
  try {
    await untilAborted(page.goto(task.url, { waitUntil: 'domcontentloaded', timeout }), signal);
    return undefined;
  } catch (error) {
    signal.throwIfAborted();
    const refusal = guards.takeRefusals().find(({ navigation }) => navigation);
    if (refusal) return { status: 'blocked', reason: 'guard', summary: refusal.message, by: 'code' };
    // A page that is still loading, an empty error page and a download all mean that the site was reached.
    const slow = error instanceof errors.TimeoutError && page.url() !== 'about:blank';
    if (slow || /ERR_HTTP_RESPONSE_CODE_FAILURE|Download is starting|interrupted by another/.test(errorMessage(error)))
      return undefined;
    const cause = /net::\w+/.exec(errorMessage(error))?.[0] ?? errorMessage(error).split('\n')[0];
    return { status: 'failed', reason: 'unreachable', summary: `Could not open ${task.url}: ${cause}`, by: 'code' };
  } finally {
    script?.dispose().catch(() => undefined);
  }
}

async function callFunction(agent: Agent, run: ActorInput, meter: Meter): Promise<Claim> {
  const { task, trial, stage, secrets, journal, signal } = run;
  const report = (line: ProgressLine): void => recordProgress(line, run, meter);
  const copies = { task: structuredClone(task), secrets: { ...secrets.values } };
  const input = { ...trial, ...copies, page: stage.page, signal, report };
  try {
    return recordAnswer(await untilAborted(Promise.resolve(agent(input)), signal), task, journal);
  } catch (error) {
    signal.throwIfAborted();
    saveLog(run, 'agent-error.log', secrets.redact((error instanceof Error && error.stack) || String(error)));
    return crashed(`The agent threw: ${truncate(secrets.redact(errorMessage(error)), 500)}`);
  }
}

/** The agent runs even if the start page fails to open, so that the claim which is scored is always its own. */
export async function runExternalAgent(
  agent: string | Agent,
  input: ActorInput,
  { budget, vision, exitMs = EXIT_MS }: { budget?: number; vision?: Vision; exitMs?: number } = {},
): Promise<Claim> {
  const meter = new Meter(input, budget);
  const failure = input.prepared ? undefined : await openStartPage(input);
  if (failure) input.journal.emit({ type: 'problem', severity: 'recovering', message: failure.summary });
  // The MCP tools try a start page that failed again, so that their first reply says what is wrong with it.
  const run = { ...input, signal: meter.signal, startUrl: failure && input.task.url };
  const acting =
    typeof agent === 'string' ? runCommand(agent, run, meter, { exitMs, vision }) : callFunction(agent, run, meter);
  const claim = await acting.finally(() => meter.warnIfUnheld());
  return claim.status === failure?.status ? { ...claim, reason: claim.reason ?? failure.reason } : claim;
}
