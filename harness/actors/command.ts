// Runs a command as the agent. It answers with a `finish` line on stdout, or by calling `finish` through MCP.
import { HarnessError } from '../../agent/contract/errors.ts';
import { truncate } from '../../agent/contract/format.ts';
import { isRecord, parseJson } from '../../agent/contract/json.ts';
import type { Vision } from '../../agent/contract/observation.ts';
import type { Claim } from '../../agent/contract/result.ts';
import { untilAborted } from '../control/halt.ts';
import { listenForMcp, type McpEndpoint } from '../mcp/http.ts';
import { withTimeout } from '../stage/cleanup.ts';
import type { ActorInput } from './actor.ts';
import { crashed, recordAnswer } from './answer.ts';
import { TooMuchOutput, startCommand, type RunningCommand } from './process.ts';
import { recordProgress, saveLog } from './progress.ts';
import { commandTools } from './remote.ts';
import type { Meter } from './usage.ts';

/** A shell exits with one of these codes when it cannot find or run the command. The last one is from cmd.exe. */
const NOT_STARTED: unknown[] = [126, 127, 9009];
/** This many characters is more than the longest encoding of a secret. */
const CUT_MARGIN = 100_000;
const KEPT_STDOUT = 1_000_000;
/** Windows allows no longer variable. */
const MAX_VARIABLE = 32_000;

/** What a command has printed on stdout. */
class Output {
  answer?: unknown;
  /** The first line outside the protocol. Only a command that finishes through MCP may print one. */
  strayLine?: string;
  /** The start of all such lines, redacted. */
  strayText = '';
  /** How the command went over the limits on its output, if it did. */
  flood?: string;
  silent = true;

  /** Resolves when stdout closes or floods. */
  async read({ lines }: RunningCommand, run: ActorInput, meter: Meter, onAnswer: () => void): Promise<void> {
    try {
      for await (const line of lines) {
        if (run.signal.aborted) return;
        this.take(line, run, meter);
        if (this.answer) onAnswer();
      }
    } catch (error) {
      if (!(error instanceof TooMuchOutput)) throw error;
      if (!this.answer) this.flood = error.message;
    }
  }

  private take(line: string, run: ActorInput, meter: Meter): void {
    const message = parseJson(line);
    if (!isRecord(message) || typeof message.type !== 'string') {
      if (this.answer || this.strayText.length >= KEPT_STDOUT) return;
      const safe = run.secrets.redact(line);
      this.strayLine ??= truncate(safe, 200);
      this.strayText += `${truncate(safe, KEPT_STDOUT)}\n`;
      return;
    }
    this.silent = false;
    // Many agents know their cost only at the end, so usage still counts after the answer.
    if (this.answer && message.type !== 'usage') return;
    if (message.type === 'finish') this.answer = message;
    else recordProgress(message, run, meter);
  }
}

/** Returns the last lines of the agent's stderr as a sentence to append to a message. */
function describeStderr(log: string): string {
  const lastLines = log.trim().split('\n').slice(-12).join('\n');
  return lastLines && ` Its stderr ends: ${lastLines.slice(-800).toWellFormed()}`;
}

function start(command: string, { task, trial, stage, secrets }: ActorInput, mcp: McpEndpoint) {
  const { cdpUrl } = stage;
  const input = JSON.stringify({ version: 1, task, cdpUrl, mcpUrl: mcp.url, ...trial });
  const goalFits = task.goal.length <= MAX_VARIABLE && !task.goal.includes('\0');
  const env = { PROOFRUN_GOAL: goalFits ? task.goal : undefined, PROOFRUN_CDP_URL: cdpUrl, PROOFRUN_MCP_URL: mcp.url };
  return startCommand(command, { input: `${input}\n`, env: { ...env, ...secrets.env }, mayPrintAnything: mcp.wasUsed });
}

interface Ending {
  output: Output;
  /** This is absent if the command had to be killed. */
  exit?: number | string;
  stderr: string;
  /** The claim that Proofrun's loop reached, if the command drove it to an end. */
  remoteClaim?: Claim;
}

interface CommandOptions {
  exitMs: number;
  /** When the MCP tools show pictures. */
  vision?: Vision;
}

/** Runs the command until it exits, or for `exitMs` after the trial has its answer. */
async function runToEnd(command: string, run: ActorInput, meter: Meter, options: CommandOptions): Promise<Ending> {
  const { exitMs, vision } = options;
  const tools = commandTools(run, meter, vision);
  const mcp = await listenForMcp(tools, (error) => meter.abort(error));
  const running = await start(command, run, mcp).catch((error: unknown) => {
    mcp.close();
    throw error;
  });
  const ending: Ending = { output: new Output(), stderr: '' };
  const { output } = ending;

  async function waitForExit(): Promise<void> {
    let onAnswer = (): void => undefined;
    const answered = new Promise<void>((resolve) => (onAnswer = resolve));
    const reading = output.read(running, run, meter, onAnswer);
    const over = reading.then(async () => output.flood ?? running.exited);
    await Promise.race([answered, tools.ended, over]);
    if (output.flood) return;
    ending.exit = await withTimeout(running.exited, exitMs);
    if (ending.exit !== undefined) await withTimeout(reading, exitMs);
  }

  try {
    await untilAborted(waitForExit(), run.signal);
  } finally {
    const { text, cut } = await running.kill();
    ending.remoteClaim = await tools.stop();
    mcp.close();
    const safe = run.secrets.redact(text);
    // The text just after the cut is dropped too, because half of a secret there would not be redacted.
    ending.stderr = cut ? `[The start was left out.]\n${safe.slice(CUT_MARGIN)}` : safe;
    saveLog(run, 'agent-stderr.log', ending.stderr);
    saveLog(run, 'agent-stdout.log', output.strayText);
  }
  run.signal.throwIfAborted();
  return ending;
}

export async function runCommand(
  command: string,
  run: ActorInput,
  meter: Meter,
  options: CommandOptions,
): Promise<Claim> {
  const { output, exit, stderr, remoteClaim } = await runToEnd(command, run, meter, options);
  const tail = describeStderr(stderr);
  const how = typeof exit === 'string' ? `was ended by ${exit}` : `exited with code ${exit}`;
  const unlessCrashed = (claim: Claim): Claim =>
    claim.status === 'success' && exit ? crashed(`The agent claimed success, then ${how}.${tail}`) : claim;

  if (remoteClaim) return unlessCrashed(remoteClaim);
  if (output.flood) return crashed(`The agent printed ${output.flood} on stdout, and was cut off.`);
  if (output.strayLine !== undefined)
    return crashed(
      `The agent did not call finish through MCP, and printed a line that is not JSON with a "type". Logs belong on stderr. The line: ${output.strayLine}`,
    );
  if (output.answer) return unlessCrashed(recordAnswer(output.answer, run.task, run.journal));
  if (output.silent && NOT_STARTED.includes(exit))
    throw new HarnessError(
      `Cannot start the agent "${command}" from ${process.cwd()}. Check PROOFRUN_AGENT or --agent.${tail}`,
    );
  return crashed(`The agent ${how} before its "finish" line.${tail}`);
}
