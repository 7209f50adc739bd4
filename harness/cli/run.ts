// `proofrun run`: one trial of a spec or of a bare goal, narrated.
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { HarnessError } from '../../agent/contract/errors.ts';
import type { SavedTrial } from '../grade/record.ts';
import { sharedBrowser, type Browsers } from '../run/browsers.ts';
import { runGoalTrial } from '../run/goal-trial.ts';
import { isRelative } from '../run/prepare.ts';
import { resultOf } from '../run/result.ts';
import { resolveSettings, type Settings } from '../run/settings.ts';
import { runSpecTrial } from '../run/spec-trial.ts';
import { currentRunId, runDir } from '../run/store.ts';
import type { Watching } from '../run/trial.ts';
import { loadSpec } from '../spec/load.ts';
import { askInTerminal } from './approve.ts';
import { endingText, narrator } from './narrate.ts';
import { printJson } from './output.ts';
import { openSite } from './site.ts';

interface RunFlags extends Pick<Settings, 'model' | 'record' | 'require'> {
  agent?: string;
  url?: string;
  playbook?: string;
  seed?: string;
  watch?: boolean;
  approve?: boolean;
  out?: string;
  json?: boolean;
}

type Common = Watching & { settings: Settings; browsers: Browsers; runDir: string; playbook?: string };

const EXIT_CODES = { pass: 0, fail: 1, error: 2, skipped: 2 } as const;

function settingsFrom({ model, agent, record, require, playbook }: RunFlags): Settings {
  if (playbook && (model ?? agent))
    throw new HarnessError(`--playbook and ${model ? '--model' : '--agent'} are both given, and only one can act.`);
  const settings = resolveSettings({ model, agent, record, require });
  return playbook ? { ...settings, model: undefined, agent: undefined } : settings;
}

async function runSpec(file: string, { url, seed }: RunFlags, common: Common): Promise<SavedTrial> {
  const spec = loadSpec(file);
  if (seed !== undefined) spec.seeds = [seed];
  if (url !== undefined && (spec.task.url === undefined || !isRelative(spec.task.url))) spec.task.url = url;
  const site = await openSite([spec], url);
  try {
    return await runSpecTrial({ ...common, spec, trial: 1, planned: 1, baseURL: site.baseURL });
  } finally {
    await site.close();
  }
}

function runGoal(goal: string, { url, record, seed }: RunFlags, common: Common): Promise<SavedTrial> {
  if (goal.trim() === '') throw new HarnessError('The goal is empty. Say what to do, or name a spec.');
  if (record)
    throw new HarnessError('--record needs a spec. Run the goal, then keep it with `proofrun save TRIAL SPEC`.');
  if (seed !== undefined) throw new HarnessError('--seed needs a spec.');
  return runGoalTrial({ ...common, goal, url });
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
  const common: Common = {
    settings,
    browsers: sharedBrowser(),
    runDir: dir,
    playbook: flags.playbook && resolve(flags.playbook),
    signal: interrupt.signal,
    mode: flags.approve ? 'approve-steps' : 'autopilot',
    onStart(trial) {
      trial.listen(narrator(console.log));
      // With a viewer and no keyboard, the approvals are the viewer's to give.
      if (flags.approve && (!viewer || process.stdin.isTTY)) askInTerminal(trial);
    },
  };
  try {
    const file = /\.ya?ml$/i.test(subject) ? subject : [`${subject}.eval.yaml`, subject].find(existsSync);
    const trial = await (file ? runSpec(file, flags, common) : runGoal(subject, flags, common));
    console.log(endingText(trial));
    if (flags.json) printJson(resultOf(trial));
    if (viewer && process.stdin.isTTY && !interrupt.signal.aborted) {
      console.log(`The viewer is still open at ${viewer.url}. Press Ctrl-C to close it.`);
      await once(interrupt.signal, 'abort');
    }
    return EXIT_CODES[trial.outcome];
  } finally {
    await Promise.all([common.browsers.close(), viewer?.close()]);
  }
}
