// The viewer's page: the list of trials, beside the start screen or one trial.
import { render, type VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Launchpad, TrialEntry } from '../api.ts';
import { call, linkTo, useRepeat, useTrialKey } from './client.ts';
import { Launch } from './launch.tsx';
import { Alert, Contained } from './parts.tsx';
import { Trial } from './trial.tsx';

const LIST_MS = 1000;
const TIME = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit' });

function History({ trials, open }: { trials: TrialEntry[]; open?: string }): VNode {
  return (
    <ul class="history" aria-label="Trials">
      {trials.length === 0 && <li class="muted">Trials will be listed here.</li>}
      {trials.map(({ key, title, outcome, source, startedAt }) => (
        <li key={key}>
          <a href={linkTo(key)} aria-current={key === open}>
            <span class={`dot ${outcome}`} />
            <strong>{title}</strong>
            <span class="muted">
              {outcome} · {source} · {TIME.format(Date.parse(startedAt) || 0)}
            </span>
          </a>
        </li>
      ))}
    </ul>
  );
}

function App(): VNode {
  const chosen = useTrialKey();
  const [trials, setTrials] = useState<TrialEntry[]>([]);
  // Null when this viewer only watches, and then it opens on its newest trial.
  const [launchpad, setLaunchpad] = useState<Launchpad | null>();
  const [error, setError] = useState('');
  const fail = ({ message }: Error): void => setError(message);
  const list = async (): Promise<void> => {
    setTrials(await call<TrialEntry[]>('trials'));
    setError('');
  };
  useRepeat(() => list().catch(fail), LIST_MS, [chosen]);
  useEffect(() => {
    if (chosen === undefined || launchpad === undefined) call<Launchpad | null>('launchpad').then(setLaunchpad, fail);
  }, [chosen]);
  const key = chosen ?? (launchpad === null ? trials[0]?.key : undefined);
  return (
    <>
      <main>
        {key && launchpad === null ? null : <Alert text={error} />}
        <Contained key={key}>
          {key ? <Trial trialKey={key} /> : launchpad && <Launch launchpad={launchpad} />}
        </Contained>
      </main>
      <nav aria-label="Viewer">
        <div class="row">
          <span class="brand grow">Proofrun</span>
          {launchpad && (
            <a class="button" href="#new">
              New run
            </a>
          )}
        </div>
        <History trials={trials} open={key} />
      </nav>
    </>
  );
}

render(<App />, document.body);
