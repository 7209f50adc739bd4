// Shows one trial, running or saved.
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Task } from '../../../agent/contract/task.ts';
import type { LinkCommand } from '../../control/link.ts';
import { OUTCOME_WORDS } from '../../report/words.ts';
import type { SourcePage } from '../api.ts';
import { getJson, linkTo, postJson, useAttempt, useStream } from './client.ts';
import { ApprovalPrompt, Controls, Steering } from './controls.tsx';
import { Feed } from './feed.tsx';
import { Alert, Badge, ErrorBoundary } from './parts.tsx';
import { viewAt, type View } from './reduce.ts';
import { Result } from './result.tsx';
import { Screen, type Exhibit } from './screen.tsx';
import { VerdictCard } from './verdict.tsx';

const CONNECTION = { open: '', lost: 'The connection dropped. Reconnecting…', refused: 'This trial cannot be opened.' };

function draftText({ columns = {}, rowCount, evidence = [] }: Task): string {
  const parts = [`columns: ${Object.keys(columns).join(', ') || 'none'}`];
  if (rowCount !== undefined) parts.push(`${rowCount} rows`);
  if (evidence.length > 0) parts.push(`evidence: ${evidence.join(', ')}`);
  return parts.join(' · ');
}

function Heading({ view: { start, ending, operator, step, usd, lastAt } }: { view: View }): VNode {
  const activity = operator.waiting ? 'waiting' : 'running';
  const verdict = ending && (ending.verdict?.word ?? OUTCOME_WORDS.error);
  const state = verdict ?? (operator.paused ? 'paused' : activity);
  const seconds = (Date.parse(lastAt ?? '') - Date.parse(start?.at ?? '')) / 1000;
  const cost = usd === null ? 'cost unknown' : usd !== undefined && `$${usd.toFixed(4)}`;
  const who = start && !ending && start.agent;
  const variant = [ending?.case && `case ${ending.case}`, ending?.condition && `condition ${ending.condition}`];
  return (
    <div class="row grow">
      <h1>{start?.drafted ? 'Your goal' : (start?.id ?? 'Trial')}</h1>
      <span role="status" aria-label="State">
        {(start ?? ending) && <Badge of={state} />}
      </span>
      <span class="muted">
        {[who, ...variant, `step ${step}`, seconds >= 0 && `${seconds.toFixed(1)} s`, cost].filter(Boolean).join(' · ')}
      </span>
    </div>
  );
}

export function Trial({ trialKey }: { trialKey: string }): VNode {
  const { view, lines, connection } = useStream(trialKey);
  const [cursor, setCursor] = useState<number>();
  const [exhibit, setExhibit] = useState<Exhibit>();
  const { error, attempt } = useAttempt();
  const past = useMemo(() => (cursor === undefined ? undefined : viewAt(lines, cursor)), [cursor]);
  const { start, ending } = view;
  const running = start !== undefined && !ending;
  const hasFindings = Boolean(ending && (ending.checks?.length || view.notes.length));
  const send = (command: LinkCommand): void => attempt(() => postJson(`trials/${trialKey}/commands`, command));

  function pick(step: number, shown?: Exhibit): void {
    setCursor(step < view.step ? step : undefined);
    setExhibit(shown);
  }

  function trace(row: number, column: string): void {
    const { step = 0, url, raw } = view.rows[row]?.[column] ?? {};
    attempt(async () => {
      if (!url) return pick(step, { caption: `This cell of step ${step} was not read from a page.` });
      const page = await getJson<SourcePage>(`trials/${trialKey}/source`, { row: String(row), column });
      const caption = `The page that step ${step} read this cell from${page.text ? ', as text. It has no picture.' : '.'}`;
      pick(step, { ...page, url, caption, mark: raw });
    });
  }

  return (
    <div class="trial">
      <Alert text={error || (ending ? '' : CONNECTION[connection])} pinned />
      <ErrorBoundary>
        <header>
          <div class="row">
            <Heading view={view} />
            {running && <Controls view={view} send={send} />}
            {ending?.verdict && (
              <a class="button" href={linkTo({ browse: 'all', eval: start?.id, case: ending.case, pick: trialKey })}>
                Compare with…
              </a>
            )}
          </div>
          <p class="goal">{start?.task.goal}</p>
          {start?.drafted && (
            <p class="muted">
              <Badge of="drafted" /> {draftText(start.task)}
            </p>
          )}
        </header>
      </ErrorBoundary>
      <ErrorBoundary>
        {ending?.verdict ? <VerdictCard verdict={ending.verdict} /> : <Alert text={ending?.error} />}
      </ErrorBoundary>
      <div class="stage">
        <section class="card steps" aria-label="Steps">
          <Feed trialKey={trialKey} feed={view.feed} cursor={cursor} onPick={pick} />
          {running && view.operator.waiting && <ApprovalPrompt view={view} send={send} />}
          {running && <Steering view={view} send={send} />}
        </section>
        <Screen
          trialKey={trialKey}
          view={past ?? view}
          exhibit={exhibit}
          lastStep={view.step}
          live={running && !past && !exhibit}
          onPick={pick}
        />
      </div>
      <ErrorBoundary>
        {(view.rows.length > 0 || hasFindings) && <Result trialKey={trialKey} view={view} onTrace={trace} />}
      </ErrorBoundary>
    </div>
  );
}
