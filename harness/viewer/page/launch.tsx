// The start screen: a goal box, and the evals as presets.
import type { VNode } from 'preact';
import type { Launchpad, Preset, TrialListing } from '../api.ts';
import { linkTo, postJson, useAttempt, useKept } from './client.ts';
import { Alert } from './parts.tsx';

const NO_AGENT =
  'No model is set, so a typed goal cannot run: start the viewer with --model. The evals below replay their playbooks, with no key.';

/** Groups presets by folder. Folders under evals/ come first, and then folders with more than one eval. */
function groupPresets(presets: Preset[]): [string, Preset[]][] {
  const groups = new Map<string, Preset[]>();
  for (const preset of presets) groups.set(preset.group, [...(groups.get(preset.group) ?? []), preset]);
  const rank = (group: string): number => (group.startsWith('evals') ? 0 : 1);
  return [...groups].sort(
    ([a, inA], [b, inB]) => rank(a) - rank(b) || Number(inA.length < 2) - Number(inB.length < 2) || a.localeCompare(b),
  );
}

export function Launch({ launchpad: { presets, agent, canApprove, problem } }: { launchpad: Launchpad }): VNode {
  const [goal, setGoal] = useKept('goal');
  const [url, setUrl] = useKept('url');
  const [approval, setApproval] = useKept('approval');
  const approve = canApprove && approval === 'on';
  const { busy, error, attempt } = useAttempt();
  const agentText = agent ? `${agent} will act.` : NO_AGENT;

  function start(what: object): void {
    if (busy) return;
    attempt(async () => {
      const from = location.hash;
      const { key } = await postJson<TrialListing>('trials', { ...what, approve });
      // Drafting takes a while, and the user may have gone on to something else.
      if (location.hash === from) location.hash = linkTo({ trial: key });
    });
  }

  function submit(event: Event): void {
    event.preventDefault();
    start({ goal, url });
  }

  return (
    <div class="launch">
      <Alert text={error} pinned />
      <h1>What should the agent do?</h1>
      <form class="card goal" onSubmit={submit}>
        <textarea
          aria-label="Goal"
          rows={3}
          required
          placeholder="List the five newest posts with their title, date and URL, as a CSV."
          value={goal}
          onInput={(event) => setGoal(event.currentTarget.value)}
          onKeyDown={(event) => event.key === 'Enter' && (event.ctrlKey || event.metaKey) && submit(event)}
        />
        <div class="row">
          <input
            aria-label="Start address"
            placeholder="Start address (optional)"
            value={url}
            onInput={(event) => setUrl(event.currentTarget.value)}
          />
          {canApprove && (
            <label>
              <input type="checkbox" checked={approve} onChange={() => setApproval(approve ? '' : 'on')} /> Approve each
              step
            </label>
          )}
          <button class="primary">Run</button>
        </div>
      </form>
      <p class="muted" role="status">
        {busy ? 'Starting…' : agentText}
      </p>
      <Alert text={problem} />
      {groupPresets(presets).map(([group, members], index) => (
        <details key={group} open={index === 0}>
          <summary>
            {group} <span class="muted">{members.length}</span>
          </summary>
          <div class="presets">
            {members.map((preset) => (
              <button key={preset.id} class="card" onClick={() => start({ preset: preset.id })}>
                <strong>{preset.id}</strong> <span class="muted">{preset.goal}</span>
              </button>
            ))}
          </div>
        </details>
      ))}
    </div>
  );
}
