// `proofrun run`: one trial of a spec or of a bare goal, narrated.
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { HarnessError } from '../../agent/contract/errors.ts';
import type { SavedTrial } from '../trial/store/record.ts';
import { chooseActor } from '../actors/choose.ts';
import { firstCase, underCondition } from '../cases/case.ts';
import { chosenCondition, conditionsOf } from '../cases/conditions.ts';
import { caseFromGoal } from '../cases/goal.ts';
import { rowsOf } from '../cases/rows.ts';
import { isRelative } from '../cases/task.ts';
import { toRunResult } from '../trial/store/result.ts';
import { resolveSettings, type Settings } from '../actors/settings.ts';
import { currentRunId, runDir } from '../trial/store/runs.ts';
import { runTrial, type TrialOptions } from '../trial/run.ts';
import { oneLine } from '../report/terminal.ts';
import { BASELINE } from '../spec/conditions.ts';
import { loadSpec } from '../spec/load.ts';
import { askInTerminal } from './approve.ts';
import { endingText, createNarrator } from './narrate.ts';
import { printJson } from './output.ts';
import { openSite, withVisionOf } from './site.ts';

interface RunFlags extends Pick<Settings, 'model' | 'judge' | 'record' | 'require'> {
  agent?: string;
  url?: string;
  playbook?: string;
  project?: string;
  case?: string;
  condition?: string;
  seed?: string;
  watch?: boolean;
  approve?: boolean;
  out?: string;
  json?: boolean;
}

/** The browsers come from the site, which is opened later. */
type RunOptions = Omit<TrialOptions, 'browsers'>;

const EXIT_CODES = { pass: 0, fail: 1, error: 2, skipped: 2 } as const;

function settingsFrom({ model, agent, judge, record, require, playbook }: RunFlags): Settings {
  if (playbook && (model ?? agent))
    throw new HarnessError(`--playbook and ${model ? '--model' : '--agent'} are both given, and only one can act.`);
  const settings = resolveSettings({ model, agent, judge, record, require });
  return playbook ? { ...settings, model: undefined, agent: undefined } : settings;
}

async function runSpec(file: string, flags: RunFlags, options: RunOptions): Promise<SavedTrial> {
  const { url, seed, case: id, condition = BASELINE } = flags;
  const spec = loadSpec(file);
  if (seed !== undefined) spec.seeds = [seed];
  if (url !== undefined && (spec.task.url === undefined || !isRelative(spec.task.url))) spec.task.url = url;
  const testCase = underCondition(firstCase(spec, id), chosenCondition(spec, condition));
  if (testCase.under && flags.record) throw new HarnessError('--record saves the plain route. Leave out --condition.');
  if (flags.condition === undefined && conditionsOf(spec).length > 0)
    console.log('This is the baseline. Pick a condition with --condition.');
  if (testCase.id !== undefined && id === undefined)
    console.log(`Case ${oneLine(testCase.id)}, the first of ${rowsOf(spec).size}. Pick another with --case.`);
  const site = await openSite([spec], url, flags);
  try {
    const settings = withVisionOf(site, options.settings);
    return await runTrial(testCase, { ...options, settings, baseURL: site.baseURL, browsers: site.browsers });
  } finally {
    await site.close();
  }
}

async function runGoal(goal: string, flags: RunFlags, options: RunOptions): Promise<SavedTrial> {
  const { url, record, seed } = flags;
  if (goal.trim() === '') throw new HarnessError('The goal is empty. Say what to do, or name a spec.');
  if (record)
    throw new HarnessError('--record needs a spec. Run the goal, then keep it with `proofrun save TRIAL SPEC`.');
  if (seed !== undefined) throw new HarnessError('--seed needs a spec.');
  if (flags.case !== undefined) throw new HarnessError('--case needs a spec.');
  if (flags.condition !== undefined) throw new HarnessError('--condition needs a spec.');
  // This refuses a goal that nobody can act on, before the config takes seconds to load.
  chooseActor(options.settings, options.playbook);
  // A goal may be about any site, and a set-up project would try to sign in there.
  const site = await openSite([], url, { ...flags, runsSetUp: false });
  try {
    const onSite = { ...options, settings: withVisionOf(site, options.settings), browsers: site.browsers };
    const actor = chooseActor(onSite.settings, options.playbook);
    return await runTrial(await caseFromGoal(goal, { ...onSite, url }), { ...onSite, actor });
  } finally {
    await site.close();
  }
}

export async function run(subject: string, flags: RunFlags): Promise<0 | 1 | 2> {
  const interrupt = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => interrupt.abort());
  const settings = settingsFrom(flags);
  const dir = resolve(flags.out ?? runDir(currentRunId()));
  const viewer = flags.watch
    ? await (await import('../viewer/server.ts')).startViewer({ runs: () => [dir] })
    : undefined;
  if (viewer) console.log(`Watch at ${viewer.url}\n`);
  const options: RunOptions = {
    settings,
    runDir: dir,
    playbook: flags.playbook && resolve(flags.playbook),
    signal: interrupt.signal,
    mode: flags.approve ? 'approve-steps' : 'autopilot',
    onStart(trial) {
      trial.listen(createNarrator(console.log));
      // If a viewer is open and there is no terminal to type in, approvals are given in the viewer.
      if (flags.approve && (!viewer || process.stdin.isTTY)) askInTerminal(trial);
    },
  };
  try {
    const file = /\.ya?ml$/i.test(subject) ? subject : [`${subject}.eval.yaml`, subject].find(existsSync);
    const trial = await (file ? runSpec(file, flags, options) : runGoal(subject, flags, options));
    console.log(endingText(trial));
    if (flags.json) printJson(toRunResult(trial));
    if (viewer && process.stdin.isTTY && !interrupt.signal.aborted) {
      console.log(`The viewer is still open at ${viewer.url}. Press Ctrl-C to close it.`);
      await once(interrupt.signal, 'abort');
    } else if (viewer && !interrupt.signal.aborted) {
      console.log(`The viewer stays at ${viewer.url} while a page has it open.`);
      await viewer.untilUnread(interrupt.signal);
    }
    return EXIT_CODES[trial.outcome];
  } finally {
    await viewer?.close();
  }
}
