// `proofrun mcp`: one trial, in which an MCP client on stdio acts. The client can read stderr, so no verdict is printed.
import { resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { HarnessError } from '../../agent/contract/errors.ts';
import { eventsOf } from '../../agent/contract/events.ts';
import { RemoteControl, type ToolCall } from '../../agent/planners/remote.ts';
import { checkRequiredSource } from '../actors/choose.ts';
import { remoteActor } from '../actors/remote.ts';
import { resolveSettings } from '../actors/settings.ts';
import { firstCase, underCondition, type Case } from '../cases/case.ts';
import { chosenCondition, conditionsOf } from '../cases/conditions.ts';
import { isRelative } from '../cases/task.ts';
import { Halt } from '../control/halt.ts';
import { serveOnStdio, takeStdout } from '../mcp/stdio.ts';
import { BASELINE } from '../spec/conditions.ts';
import { loadSpec } from '../spec/load.ts';
import type { Spec } from '../spec/schema.ts';
import { runTrial, type TrialOptions } from '../trial/run.ts';
import type { SavedTrial } from '../trial/store/record.ts';
import { currentRunId, runDir } from '../trial/store/runs.ts';
import { readEvents } from '../trial/store/trial-files.ts';
import { openSite } from './site.ts';

interface McpFlags {
  case?: string;
  condition?: string;
  seed?: string;
  url?: string;
  label?: string;
  out?: string;
}

/** After the trial, late calls are answered for this long. Then the command exits, even if the client stays. */
const LINGER_MS = 5000;

function loadCase(file: string, { url, seed, case: id, condition }: McpFlags): Case & { spec: Spec } {
  const spec = loadSpec(file);
  if (spec.needs === 'playbook')
    throw new HarnessError(`${file} tests the harness with its playbook, so it says nothing about an agent.`);
  if (seed !== undefined) spec.seeds = [seed];
  if (url !== undefined && (spec.task.url === undefined || !isRelative(spec.task.url))) spec.task.url = url;
  if (condition === undefined && conditionsOf(spec).length > 0)
    console.error('This is the baseline. Pick a condition with --condition.');
  return { ...underCondition(firstCase(spec, id), chosenCondition(spec, condition ?? BASELINE)), spec };
}

/** The client is answered once the record is saved, because it may kill this process as soon as it has its reply. */
async function runAndAnswer(
  testCase: Case & { spec: Spec },
  control: RemoteControl,
  { url, ...options }: Omit<TrialOptions, 'browsers'> & Pick<McpFlags, 'url'>,
): Promise<SavedTrial> {
  const site = await openSite([testCase.spec], url);
  try {
    // The client has been given its tools before the config is read, so `look` cannot be taken back.
    if (site.vision === 'off' && options.settings.vision !== 'off')
      throw new HarnessError(
        "The Playwright config sets vision to 'off', which proofrun mcp reads too late. Set PROOFRUN_VISION=off.",
      );
    const trial = await runTrial(testCase, { ...options, browsers: site.browsers, baseURL: site.baseURL });
    control.end(eventsOf(readEvents(trial.dir), 'finish').at(-1));
    return trial;
  } finally {
    await site.close();
  }
}

export async function mcp(file: string, flags: McpFlags): Promise<0 | 2> {
  const stdout = takeStdout();
  const testCase = loadCase(file, flags);
  const label = flags.label ?? 'mcp';
  // Naming an agent keeps PROOFRUN_MODEL and PROOFRUN_AGENT out of the settings.
  const settings = resolveSettings({ agent: label, record: false });
  checkRequiredSource(settings);
  const dir = resolve(flags.out ?? runDir(currentRunId()));
  const control = new RemoteControl(testCase.task, settings.vision);
  const [disconnect, interrupt] = [new AbortController(), new AbortController()];
  const actor = remoteActor(control, { label, budget: settings.budget, signal: disconnect.signal });

  // The trial starts with the first call, because a client may start a server only to list its tools.
  let start = (): void => undefined;
  const started = new Promise<true>((done) => (start = () => done(true)));
  function call(toolCall: ToolCall): ReturnType<RemoteControl['call']> {
    start();
    return control.call(toolCall);
  }
  const closed = serveOnStdio({ tools: control.tools, call }, stdout).then(() =>
    disconnect.abort(new Halt('failed', 'crashed', 'The client disconnected before the trial had ended.')),
  );
  if (!(await Promise.race([started, closed]))) {
    console.error('The client called no tool, so there was no trial.');
    return 0;
  }
  // A client signals a server that is slow to exit. Its disconnection has already ended the trial by then.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => disconnect.signal.aborted || interrupt.abort());

  try {
    const options = { settings, actor, runDir: dir, signal: interrupt.signal, url: flags.url };
    const trial = await runAndAnswer(testCase, control, options);
    console.error(`The trial is saved in ${trial.dir}`);
    if (trial.outcome !== 'error') return 0;
    console.error(`proofrun: ${trial.error}`);
    return 2;
  } finally {
    control.end();
    await Promise.race([closed, delay(LINGER_MS, undefined, { signal: interrupt.signal }).catch(() => undefined)]);
  }
}
