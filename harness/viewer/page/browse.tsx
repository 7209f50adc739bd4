// Lists every saved trial, with filters, and lets the user pick two to compare.
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { capitalize } from '../../report/words.ts';
import { FILTERS, PAGE_TRIALS, type Browsed, type Choices, type Filter, type TrialListing } from '../api.ts';
import { linkTo, usePolled, type Params } from './client.ts';
import { Badge, formatScore, formatTime } from './parts.tsx';

const POLL_MS = 1000;

const formatCount = (count: number): string => count.toLocaleString('en');

interface SelectProps {
  filter: Filter;
  choices?: Choices;
  value?: string;
  onChange: (value: string) => void;
}

function Select({ filter, choices, value = '', onChange }: SelectProps): VNode {
  return (
    <div>
      <label for={filter}>{capitalize(filter)}</label>
      <select id={filter} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        <option value="">Any</option>
        {choices?.values.map((choice) => (
          <option key={choice.value} value={choice.value}>
            {choice.value} ({formatCount(choice.count)})
          </option>
        ))}
        {Boolean(choices?.leftOut) && <option disabled>Search to reach {choices?.leftOut} more</option>}
      </select>
    </div>
  );
}

interface RowProps {
  trial: TrialListing;
  /** The key of the trial that is waiting for another to be compared with. */
  picked?: string;
  onPick: () => void;
}

function TrialRow({ trial, picked, onPick }: RowProps): VNode {
  const { key, title, verdict, cause, score, falseSuccess } = trial;
  const action = picked ? 'Compare' : 'Pick';
  return (
    <tr class={key === picked ? 'picked' : ''}>
      <td>
        <a href={linkTo({ trial: key })}>{title}</a>
        <small>{[trial.case && `case ${trial.case}`, trial.condition].filter(Boolean).join(' · ')}</small>
      </td>
      <td>
        <Badge of={verdict} /> {cause} {falseSuccess && <Badge of="false success" />}
      </td>
      <td>{score === undefined ? '–' : formatScore(score)}</td>
      <td>
        {trial.agent}
        <small>{trial.source}</small>
      </td>
      <td title={trial.run}>{formatTime(trial.startedAt)}</td>
      <td>
        <button onClick={onPick} disabled={trial.outcome === 'running'} aria-description={title}>
          {key === picked ? 'Unpick' : action}
        </button>
      </td>
    </tr>
  );
}

function countText({ total, page, trials, isComplete }: Browsed): string {
  const from = (page - 1) * PAGE_TRIALS;
  const range = `${formatCount(from + 1)} to ${formatCount(from + trials.length)} of ${formatCount(total)}`;
  const count = total === 0 ? 'No trial matches.' : `${range}, newest first.`;
  return isComplete ? count : `${count} Older runs are still being read.`;
}

export function Browse({ place }: { place: Params }): VNode {
  const { pick, ...query } = place;
  const { data } = usePolled<Browsed>('browse', query, POLL_MS);
  // The fragment changes a moment after a key is pressed, which is too late for a text box.
  const [text, setText] = useState(place.text ?? '');
  useEffect(() => setText(place.text ?? ''), [place.text === undefined]);
  const go = (change: Params): void => location.replace(linkTo({ ...place, ...change }));

  function find(words: string): void {
    setText(words);
    go({ text: words, page: undefined });
  }

  function choose(key: string): void {
    if (pick && pick !== key) location.hash = linkTo({ compare: pick, with: key });
    else go({ pick: pick ? undefined : key });
  }

  const turnTo = (page: number): void => go({ page: String(Math.max(1, Math.min(page, data?.pages ?? 1))) });
  return (
    <div class="browse">
      <h1>All trials</h1>
      <div class="card filters" role="search">
        <div>
          <label for="text">Search</label>
          <input id="text" type="search" value={text} onInput={(event) => find(event.currentTarget.value)} />
        </div>
        {FILTERS.map((filter) => (
          <Select
            key={filter}
            filter={filter}
            choices={data?.choices[filter]}
            value={place[filter]}
            onChange={(value) => go({ [filter]: value, page: undefined })}
          />
        ))}
      </div>
      <div class="row">
        <p class="grow" role="status">
          {data && countText(data)}{' '}
          <span class="muted">{pick ? `Choose a trial to compare with ${pick}.` : 'Pick two to compare them.'}</span>
        </p>
        {pick && <button onClick={() => go({ pick: undefined })}>Cancel</button>}
        {data && data.pages > 1 && (
          <>
            <button aria-disabled={data.page === 1} onClick={() => turnTo(data.page - 1)}>
              Newer
            </button>
            <button aria-disabled={data.page === data.pages} onClick={() => turnTo(data.page + 1)}>
              Older
            </button>
          </>
        )}
      </div>
      <div class="card listing">
        <table aria-label="Saved trials">
          <thead>
            <tr>
              {['Trial', 'Verdict', 'Score', 'Agent', 'Started', 'Compare'].map((name) => (
                <th key={name}>{name}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {data?.trials.map((trial) => (
              <TrialRow key={trial.key} trial={trial} picked={pick} onPick={() => choose(trial.key)} />
            ))}
          </tbody>
        </table>
      </div>
    </div>
  );
}
