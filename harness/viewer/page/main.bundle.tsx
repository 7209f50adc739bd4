// The viewer's page: the newest trials, beside the start screen, one trial, two trials or the list of them all.
import { render, type VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Browsed, Launchpad, Starting } from '../api.ts';
import { Browse } from './browse.tsx';
import { apiUrl, getJson, linkTo, usePlace, usePolled, type Params } from './client.ts';
import { Compare } from './compare.tsx';
import { Launch } from './launch.tsx';
import { Alert, ErrorBoundary, formatTime, toneOf } from './parts.tsx';
import { Trial } from './trial.tsx';

const LIST_MS = 1000;

function StartingItem({ title, isDrafting, error }: Starting): VNode {
  const activity = isDrafting ? 'drafting the task' : 'starting';
  return (
    <li>
      <div class={error ? 'entry unstarted' : 'entry'} title={error}>
        <span class={error ? 'dot warn' : 'dot live'} />
        <strong>{title}</strong>
        <span class="muted">{error ? `did not start: ${error}` : activity}</span>
      </div>
    </li>
  );
}

function History({ newest, open }: { newest?: Browsed; open?: string }): VNode {
  const { trials = [], starting = [] } = newest ?? {};
  return (
    <ul class="history" aria-label="Trials">
      {trials.length + starting.length === 0 && <li class="muted">Trials will be listed here.</li>}
      {starting.map((each, index) => (
        <StartingItem key={index} {...each} />
      ))}
      {trials.map(({ key, title, verdict, source, startedAt }) => (
        <li key={key}>
          <a class="entry" href={linkTo({ trial: key })} aria-current={key === open}>
            <span class={`dot ${toneOf(verdict)}`} />
            <strong>{title}</strong>
            <span class="muted">
              {verdict} · {source} · {formatTime(startedAt)}
            </span>
          </a>
        </li>
      ))}
    </ul>
  );
}

function Screen({ place, trial, launchpad }: { place: Params; trial?: string; launchpad?: Launchpad | null }) {
  if (place.compare) return <Compare left={place.compare} right={place.with ?? place.compare} />;
  if (place.browse) return <Browse place={place} />;
  if (trial) return <Trial trialKey={trial} />;
  if (launchpad === null) return <h1>Waiting for the trial to start…</h1>;
  return launchpad ? <Launch launchpad={launchpad} /> : null;
}

function App(): VNode {
  const place = usePlace();
  const { data: newest, error } = usePolled<Browsed>('browse', {}, LIST_MS);
  // This is null when the viewer cannot start trials. The page then opens the newest trial.
  const [launchpad, setLaunchpad] = useState<Launchpad | null>();
  const [launchpadError, setLaunchpadError] = useState('');
  const isHome = !place.trial && !place.browse && !place.compare;
  const trial = isHome && launchpad === null ? newest?.trials[0]?.key : place.trial;
  const screen = [trial, place.browse, place.compare, place.with].join(' ');
  const main = useRef<HTMLElement>(null);

  useEffect(() => {
    if (error || (!isHome && launchpad !== undefined)) return;
    setLaunchpadError('');
    getJson<Launchpad | null>('launchpad').then(setLaunchpad, ({ message }: Error) => setLaunchpadError(message));
  }, [isHome, error]);
  // While this stream is open, `run --watch` knows that someone is still reading.
  useEffect(() => {
    const presence = launchpad === null ? new EventSource(apiUrl('presence')) : undefined;
    return () => presence?.close();
  }, [launchpad === null]);
  // A new screen starts at its top, and the keyboard starts there too.
  useLayoutEffect(() => {
    main.current?.scrollTo(0, 0);
    main.current?.focus();
  }, [screen]);

  return (
    <>
      <nav class="menu row" aria-label="Viewer">
        <span class="brand">Proofrun</span>
        {launchpad && (
          <a class="button" href="#new">
            New run
          </a>
        )}
        <a class="button" href={linkTo({ browse: 'all' })}>
          All trials
        </a>
      </nav>
      <main ref={main} tabIndex={-1}>
        <Alert text={error || launchpadError} pinned />
        <ErrorBoundary key={screen}>
          <Screen place={place} trial={trial} launchpad={launchpad} />
        </ErrorBoundary>
      </main>
      <nav class="newest" aria-label="Newest trials">
        <History newest={newest} open={trial} />
      </nav>
    </>
  );
}

render(<App />, document.body);
