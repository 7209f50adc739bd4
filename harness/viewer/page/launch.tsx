// The start screen: a goal box, and the evals as presets.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Launchpad, Preset, TrialEntry } from '../api.ts';
import { call, linkTo, useAttempt } from './client.ts';
import { Alert } from './parts.tsx';

function groupsOf(presets: Preset[]): [string, Preset[]][] {
  const groups = new Map<string, Preset[]>();
  for (const preset of presets) groups.set(preset.group, [...(groups.get(preset.group) ?? []), preset]);
  const rank = (group: string): number => (group.startsWith('evals') ? 0 : 1);
  return [...groups].sort(
    ([a, inA], [b, inB]) => rank(a) - rank(b) || Number(inA.length < 2) - Number(inB.length < 2) || a.localeCompare(b),
  );
}

export function Launch({ launchpad: { presets, agent, problem } }: { launchpad: Launchpad }): VNode {
  const [goal, setGoal] = useState('');
  const [url, setUrl] = useState('');
  const [approve, setApprove] = useState(false);
  const { busy, error, attempt } = useAttempt();

  function start(what: object): void {
    if (busy) return;
    attempt(async () => {
      location.hash = linkTo((await call<TrialEntry>('trials', { ...what, approve })).key);
    });
  }

  function submit(event: Event): void {
    event.preventDefault();
    start({ goal, url });
  }

  return (
    <div class="launch">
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
          <label>
            <input type="checkbox" checked={approve} onChange={() => setApprove(!approve)} /> Approve each step
          </label>
          <button class="primary">Run</button>
        </div>
      </form>
      <p class="muted" role="status">
        {busy
          ? 'Starting…'
          : agent
            ? `${agent} will act.`
            : 'No model is set, so a typed goal cannot run: start the viewer with --model. The evals below replay their playbooks, with no key.'}
      </p>
      <Alert text={error || problem} />
      {groupsOf(presets).map(([group, members], index) => (
        <details key={group} open={index === 0}>
          <summary>
            {group} <span class="muted">{members.length}</span>
          </summary>
          <div class="presets">
            {members.map(({ id, goal: words }) => (
              <button key={id} class="card" onClick={() => start({ preset: id })}>
                <strong>{id}</strong> <span class="muted">{words}</span>
              </button>
            ))}
          </div>
        </details>
      ))}
    </div>
  );
}
