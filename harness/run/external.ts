// Runs an agent that has its own loop: a function that is given a page, or a command that speaks JSON lines.
import { errors, type Page } from 'playwright';
import { HarnessError, messageOf } from '../../agent/contract/errors.ts';
import type { Journal } from '../../agent/contract/events.ts';
import type { Claim } from '../../agent/contract/result.ts';
import { limitsOf, type Task } from '../../agent/contract/task.ts';
import { shortened } from '../../agent/contract/words.ts';
import { untilAborted } from '../control/halt.ts';
import { crashed, takeAnswer, type Answer } from './external-answer.ts';
import { Flood, startCommand, type Running } from './external-process.ts';
import { orGiveUp } from './guards/cleanup.ts';
import type { Secrets } from './secrets.ts';
import type { Stage } from './stage.ts';

/** `secrets` holds the values, by name. `signal` aborts when time runs out or the operator stops the trial. */
export type Agent = (input: {
  task: Task;
  page: Page;
  secrets: Record<string, string>;
  signal: AbortSignal;
}) => Promise<Answer>;

export interface AgentRun {
  task: Task;
  stage: Stage;
  secrets: Secrets;
  journal: Journal;
  signal: AbortSignal;
}

type Ending =
  { answer: unknown; exit?: number | string } | { exit: number | string; silent: boolean } | { fault: string };

const EXIT_MS = 3000;
/** The shell's codes for "not found" and "not executable"; the last is cmd.exe's. */
const NOT_STARTED: unknown[] = [126, 127, 9009];
/** More than the longest spelling of a secret. */
const CUT_MARGIN = 100_000;

/** Returns what went wrong if the agent has no page to start on. */
async function openStart({ task, stage: { page, guards }, signal }: AgentRun): Promise<Claim | undefined> {
  if (task.url === undefined || page.url() === task.url) return undefined;
  const timeout = limitsOf(task).actionSeconds * 1000;
  try {
    await untilAborted(page.goto(task.url, { waitUntil: 'domcontentloaded', timeout }), signal);
    return undefined;
  } catch (error) {
    signal.throwIfAborted();
    const refusal = guards.takeRefusals().find(({ navigation }) => navigation);
    if (refusal) return { status: 'blocked', reason: 'guard', summary: refusal.message, by: 'code' };
    // A page that is still arriving, an empty error page and a download are the agent's to deal with.
    const slow = error instanceof errors.TimeoutError && page.url() !== 'about:blank';
    if (slow || /ERR_HTTP_RESPONSE_CODE_FAILURE|Download is starting|interrupted by another/.test(messageOf(error)))
      return undefined;
    const cause = /net::\w+/.exec(messageOf(error))?.[0] ?? messageOf(error).split('\n')[0];
    return { status: 'failed', reason: 'unreachable', summary: `Could not open ${task.url}: ${cause}`, by: 'code' };
  }
}

/** The agent has its turn even with no start page, so that it is never credited with the harness's own report. */
async function fromStart(run: AgentRun, act: () => Promise<Claim>): Promise<Claim> {
  const trouble = await openStart(run);
  if (trouble) run.journal.emit({ type: 'problem', severity: 'recovering', message: trouble.summary });
  const claim = await act();
  return claim.status === trouble?.status ? { ...claim, reason: claim.reason ?? trouble.reason } : claim;
}

export function runFunctionAgent(agent: Agent, run: AgentRun): Promise<Claim> {
  return fromStart(run, () => callFunction(agent, run));
}

export function runCommandAgent(command: string, run: AgentRun): Promise<Claim> {
  return fromStart(run, () => runCommand(command, run));
}

function saveLog({ journal }: AgentRun, name: string, body: string): void {
  if (body.trim()) journal.save({ kind: 'log', name, mediaType: 'text/plain', body });
}

async function callFunction(agent: Agent, run: AgentRun): Promise<Claim> {
  const { task, stage, secrets, journal, signal } = run;
  const input = { task: structuredClone(task), page: stage.page, secrets: { ...secrets.values }, signal };
  try {
    return takeAnswer(await untilAborted(Promise.resolve(agent(input)), signal), task, journal);
  } catch (error) {
    signal.throwIfAborted();
    saveLog(run, 'agent-error.log', secrets.redact((error instanceof Error && error.stack) || String(error)));
    return crashed(`The agent threw: ${shortened(secrets.redact(messageOf(error)), 500)}`);
  }
}

function parse(line: string): Record<string, unknown> | undefined {
  try {
    const message = JSON.parse(line) as Record<string, unknown> | null;
    return typeof message?.type === 'string' ? message : undefined;
  } catch {
    return undefined;
  }
}

/** Lines of a type that we do not know are passed over, so that the protocol can grow. */
function progress(message: Record<string, unknown>, { journal, secrets }: AgentRun): void {
  const words = (value: unknown): string => (typeof value === 'string' ? shortened(secrets.redact(value), 2000) : '');
  if (message.type === 'note' && words(message.text))
    journal.emit({ type: 'note', by: 'agent', text: words(message.text) });
  if (message.type !== 'step') return;
  journal.nextStep();
  // For the harness, the agent's own step is a wait.
  const action = { action: 'wait', why: words(message.why) } as const;
  journal.emit({ type: 'plan', action, description: words(message.description) || 'a step that the agent reported' });
}

async function converse({ lines, exited }: Running, run: AgentRun): Promise<Ending> {
  let silent = true;
  try {
    // Not `for await`: leaving it would close the pipe on an agent that is still tidying up.
    for (let line = await lines.next(); !line.done && !run.signal.aborted; line = await lines.next()) {
      const message = parse(line.value);
      if (!message)
        return {
          fault: `printed a line that is not JSON with a "type". Logs belong on stderr. The line: ${shortened(run.secrets.redact(line.value), 200)}`,
        };
      if (message.type === 'finish') return { answer: message, exit: await orGiveUp(exited, EXIT_MS) };
      progress(message, run);
      silent = false;
    }
  } catch (error) {
    if (error instanceof Flood) return { fault: `printed ${error.message} on stdout, and was cut off.` };
    throw error;
  }
  return { exit: await exited, silent };
}

async function runCommand(command: string, run: AgentRun): Promise<Claim> {
  const { task, stage, secrets, journal, signal } = run;
  const running = await startCommand(
    command,
    `${JSON.stringify({ version: 1, task, cdpUrl: stage.cdpUrl })}\n`,
    secrets.env,
  );
  let log = '';
  const ending = await untilAborted(converse(running, run), signal).finally(async () => {
    const { text, cut } = await running.kill();
    // The cut may have gone through a secret, whose other half would not be recognised.
    log = cut ? `[The start was left out.]\n${secrets.redact(text).slice(CUT_MARGIN)}` : secrets.redact(text);
    saveLog(run, 'agent-stderr.log', log);
  });

  if ('fault' in ending) return crashed(`The agent ${ending.fault}`);
  const tail =
    log.trim() && ` Its stderr ends: ${log.trim().split('\n').slice(-12).join('\n').slice(-800).toWellFormed()}`;
  const how = typeof ending.exit === 'string' ? `was ended by ${ending.exit}` : `exited with code ${ending.exit}`;
  if ('answer' in ending) {
    const claim = takeAnswer(ending.answer, task, journal);
    return claim.status === 'success' && ending.exit
      ? crashed(`The agent claimed success, then ${how}.${tail}`)
      : claim;
  }
  if (ending.silent && NOT_STARTED.includes(ending.exit))
    throw new HarnessError(
      `Cannot start the agent "${command}" from ${process.cwd()}. Check PROOFRUN_AGENT or --agent.${tail}`,
    );
  return crashed(`The agent ${how} before its "finish" line.${tail}`);
}
