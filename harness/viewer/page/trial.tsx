// One trial, live or saved.
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Task } from '../../../agent/contract/task.ts';
import type { LinkCommand } from '../../run/link.ts';
import { call, useAttempt, useStream } from './client.ts';
import { Controls, Question } from './controls.tsx';
import { Feed } from './feed.tsx';
import { Alert, Badge, Contained, WordsForm } from './parts.tsx';
import { viewAt, type View } from './reduce.ts';
import { Result } from './result.tsx';
import { Screen } from './screen.tsx';

const SOURCES = {
  live: 'live model',
  replay: 'recorded playbook',
  scripted: 'scripted playbook',
  external: 'external agent',
};
const CONNECTION = { open: '', lost: 'The connection dropped. Reconnecting…', refused: 'This trial cannot be opened.' };

function draftOf({ columns = {}, rowCount, evidence = [] }: Task): string {
  const parts = [`columns: ${Object.keys(columns).join(', ') || 'none'}`];
  if (rowCount !== undefined) parts.push(`${rowCount} rows`);
  if (evidence.length > 0) parts.push(`evidence: ${evidence.join(', ')}`);
  return parts.join(' · ');
}

function Heading({ view: { start, ending, operator, step, usd, lastAt } }: { view: View }): VNode {
  const state = ending?.outcome ?? (operator.paused ? 'paused' : operator.waiting ? 'waiting' : 'running');
  const seconds = (Date.parse(lastAt ?? '') - Date.parse(start?.at ?? '')) / 1000;
  const cost = usd === null ? 'cost unknown' : usd !== undefined && `$${usd.toFixed(4)}`;
  const who =
    start && (start.agent === 'playbook' ? SOURCES[start.source] : `${start.agent}, ${SOURCES[start.source]}`);
  return (
    <div class="grow">
      <div class="row">
        <h1>{start?.drafted ? 'Your goal' : (start?.id ?? 'Trial')}</h1>
        <span role="status" aria-label="State">
          <Badge of={state} />
        </span>
        <span class="muted">
          {[who, `step ${step}`, seconds >= 0 && `${seconds.toFixed(1)} s`, cost].filter(Boolean).join(' · ')}
        </span>
      </div>
    </div>
  );
}

export function Trial({ trialKey }: { trialKey: string }): VNode {
  const { view, lines, connection } = useStream(trialKey);
  const [cursor, setCursor] = useState<number>();
  const { error, attempt } = useAttempt();
  const past = useMemo(() => (cursor === undefined ? undefined : viewAt(lines, cursor)), [cursor]);
  const { start, ending } = view;
  const running = start !== undefined && !ending;
  const send = (command: LinkCommand): void => attempt(() => call(`trials/${trialKey}/commands`, command));
  const pick = (step: number): void => setCursor(step < view.step ? step : undefined);
  return (
    <div class="trial">
      <Contained>
        <header>
          <div class="row">
            <Heading view={view} />
            {running && <Controls view={view} send={send} />}
          </div>
          <p class="goal">{start?.task.goal}</p>
          {start?.drafted && (
            <p class="muted">
              <Badge of="drafted" /> {draftOf(start.task)}
            </p>
          )}
        </header>
      </Contained>
      <Alert text={error || (ending ? '' : CONNECTION[connection])} />
      <div class="stage">
        <section class="card steps" aria-label="Steps">
          <Feed feed={view.feed} cursor={cursor} onPick={pick} />
          {running && view.operator.waiting && <Question view={view} send={send} />}
          {running && start.steerable && (
            <WordsForm label="Steer the agent" button="Send" onWords={(text) => send({ command: 'steer', text })} />
          )}
        </section>
        <Screen trialKey={trialKey} view={past ?? view} lastStep={view.step} live={running && !past} onPick={pick} />
      </div>
      <Contained>
        {(ending ?? view.rows.length > 0) && <Result trialKey={trialKey} view={view} onPick={pick} />}
      </Contained>
    </div>
  );
}
