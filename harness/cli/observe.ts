// `proofrun observe`: prints a page as the model would see it, and its controls as targets for a playbook.
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { openBrowser } from '../../agent/actions/browser.ts';
import type { Planner } from '../../agent/contract/agent.ts';
import { HarnessError } from '../../agent/contract/errors.ts';
import type { Journal } from '../../agent/contract/events.ts';
import { pluralize } from '../../agent/contract/format.ts';
import type { Observation } from '../../agent/contract/observation.ts';
import { playbookReplay } from '../actors/choose.ts';
import { loopActor } from '../actors/loop.ts';
import type { Actor } from '../actors/actor.ts';
import { firstCase } from '../cases/case.ts';
import { locateTask } from '../cases/task.ts';
import { listTargets } from '../playbooks/targets.ts';
import { oneLine, plain } from '../report/terminal.ts';
import { loadSpec } from '../spec/load.ts';
import { matchesRequest, matchesUrl } from '../spec/match.ts';
import { playbookPath } from '../spec/playbook.ts';
import { browserSourceFor } from '../stage/process/browsers.ts';
import { loadSecrets } from '../stage/secrets.ts';
import { openStage } from '../stage/stage.ts';
import { runTrial } from '../trial/run.ts';
import { printJson } from './output.ts';
import { openSite } from './site.ts';

interface ObserveFlags {
  all?: boolean;
  storageState?: string;
  step?: number;
  case?: string;
  url?: string;
  json?: boolean;
}

/** `stopped` says why a replay did not get as far as it was asked to. */
type Seen = Observation & Awaited<ReturnType<typeof listTargets>> & { stopped?: string };

/** Observing is not a trial, so this journal saves nothing. */
const journal: Journal = {
  step: 0,
  nextStep: () => 0,
  emit: () => undefined,
  save: ({ kind, mediaType }) => ({ kind, mediaType, path: '', sha256: '', bytes: 0, at: '', step: 0 }),
};

async function observeAddress(address: string, flags: ObserveFlags): Promise<Seen> {
  const specFlag = (['step', 'case'] as const).find((name) => flags[name] !== undefined);
  if (specFlag) throw new HarnessError(`--${specFlag} needs a spec, and ${address} is not one.`);
  const given = { goal: 'Look at the page.', url: address, storageState: flags.storageState };
  const site = await openSite([{ file: resolve('page'), task: given }], flags.url);
  const signal = new AbortController().signal;
  try {
    const task = locateTask(given, '.', site.baseURL);
    const stage = { task, secrets: loadSecrets(task), journal, signal, capabilities: { ownLoop: false } };
    const { page, guards } = await openStage(browserSourceFor(false, site.browsers), stage);
    const options = { page, task, guards, journal, signal };
    // The page is opened through the agent's browser, so that it loads and settles as it would in a trial.
    const browser = await openBrowser({ ...options, stepPictures: false, patterns: { matchesUrl, matchesRequest } });
    const opened = await browser.act({ action: 'navigate', url: task.url ?? '' });
    if (opened.failure === 'unreachable') throw new HarnessError(opened.message);
    const seen = await browser.observe();
    await browser.close();
    const notices = opened.failure ? [opened.message, ...seen.notices] : seen.notices;
    return { ...seen, notices, ...(await listTargets(options, seen.text, flags.all)) };
  } finally {
    await site.close();
  }
}

/** Follows the playbook, and finishes in place of the given step or of the playbook's own ending. */
function upToStep(
  replay: Planner | undefined,
  step: number | undefined,
  onStop: (seen: Observation, stopped?: string) => void,
): Planner {
  return {
    async next(turn, signal) {
      const plan = await replay?.next(turn, signal);
      const action = plan && 'action' in plan ? plan.action : undefined;
      const isAsked = turn.step === step;
      if (plan && action?.action !== 'finish' && !isAsked) return plan;

      let stopped: string | undefined;
      if (plan && 'by' in plan && plan.by === 'code' && action?.action === 'finish') stopped = action.summary;
      else if (!plan && turn.result?.failure) stopped = turn.result.message;
      else if (step !== undefined && !isAsked)
        stopped = `There is no step ${step}: the playbook ends at step ${turn.step}.`;
      onStop(turn.observation, stopped);
      return { action: { action: 'finish', status: 'partial' }, by: 'code' };
    },
  };
}

/** The replay runs as a trial, so that the spec's module, secrets and guards all hold. */
async function observeReplay(file: string, flags: ObserveFlags): Promise<Seen> {
  const spec = loadSpec(file);
  if (flags.storageState) spec.task.storageState = resolve(flags.storageState);
  const testCase = firstCase(spec, flags.case);
  const playbook = playbookPath(spec);
  const replay = existsSync(playbook) || (flags.step ?? 1) > 1 ? playbookReplay(playbook) : undefined;
  const end = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => end.abort());

  let last: Observation & { stopped?: string };
  let seen: Seen | undefined;
  const loop = loopActor({ agent: 'playbook', source: 'scripted' }, (input) =>
    upToStep(replay?.createPlanner(input), flags.step, (observation, stopped) => (last = { ...observation, stopped })),
  );
  const actor: Actor = {
    ...loop,
    async act(input) {
      let { page } = input.stage;
      const claim = await loop.act({ ...input, onPage: (next) => (page = next) });
      if (!last) return claim;
      const options = { page, task: input.task, guards: input.stage.guards, journal, signal: input.signal };
      seen = { ...last, ...(await listTargets(options, last.text, flags.all)) };
      // A part of a playbook is not worth scoring, so the trial is cut off here.
      end.abort();
      return claim;
    },
  };

  const site = await openSite([spec], flags.url);
  const runDir = mkdtempSync(join(tmpdir(), 'proofrun-observe-'));
  try {
    const options = { runDir, browsers: site.browsers, actor, baseURL: site.baseURL, signal: end.signal };
    const trial = await runTrial(testCase, { ...options, settings: { screenshots: false } });
    if (!seen) throw new HarnessError(trial.error ?? trial.summary);
    return seen;
  } finally {
    await site.close();
    rmSync(runDir, { recursive: true, force: true });
  }
}

function print({ url, title, text, targets, unlisted, stopped, ...seen }: Seen, json?: boolean): void {
  const notices = [...seen.notices];
  if (unlisted > 0) notices.push(`No target could be confirmed in time for ${pluralize(unlisted, 'control')}.`);
  if (json) return printJson({ version: 1, url, title, text, notices, targets, stopped });
  const lines = targets.map(({ control, write }) => `${`#${control}`.padStart(5)}  ${write}`);
  const list = lines.length > 0 ? ['', 'Targets:', ...lines] : [];
  console.log(plain([text, ...notices, ...list].join('\n')));
}

export async function observe(subject: string, flags: ObserveFlags): Promise<0 | 1> {
  const isSpec = /\.ya?ml$/i.test(subject) && (existsSync(subject) || /\.eval\.ya?ml$/i.test(subject));
  const seen = await (isSpec ? observeReplay : observeAddress)(subject, flags);
  print(seen, flags.json);
  if (seen.stopped === undefined) return 0;
  console.error(`The replay stopped here. ${oneLine(seen.stopped, 1000)}`);
  return 1;
}
