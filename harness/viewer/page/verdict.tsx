// Shows a trial's verdict first, then its reasons, and last what was only claimed.
import type { VNode } from 'preact';
import { truncate } from '../../../agent/contract/format.ts';
import { capitalize, CHECK_WORDS } from '../../report/words.ts';
import type { Verdict } from '../api.ts';
import { formatScore, toneOf } from './parts.tsx';

/** The table of checks has them all, whole. */
const MOST_FAILED = 3;
const LONGEST_REASON = 300;

export function VerdictCard({ verdict, label = 'Verdict' }: { verdict: Verdict; label?: string }): VNode {
  const { word, cause, score, error, failed, staleAt, notDone, falseSuccess, findings, summary } = verdict;
  const reasons = failed.slice(0, MOST_FAILED).map(({ name, outcome, expected, actual }) => {
    const detail = `Expected: ${truncate(expected, LONGEST_REASON)} · Found: ${truncate(actual, LONGEST_REASON)}`;
    return (
      <li key={name + detail}>
        <strong>
          {name} {CHECK_WORDS[outcome]}.
        </strong>{' '}
        {detail}
      </li>
    );
  });
  return (
    <section class={`card verdict ${toneOf(word)}`} aria-label={label}>
      <div class="row">
        <h2>
          {capitalize(word)}
          {cause && !error && `: ${cause}`}
        </h2>
        <span class="muted">
          {score !== undefined && `Score ${formatScore(score)} · `}
          {verdict.who}
        </span>
      </div>
      <ul>
        {error && <li>{error}</li>}
        {notDone && <li class="warning">{notDone}</li>}
        {reasons}
        {failed.length > MOST_FAILED && <li>{failed.length - MOST_FAILED} more did not pass.</li>}
        {staleAt && (
          <li>
            The stale step is at <code>{staleAt}</code>.
          </li>
        )}
        {findings.map((finding) => (
          <li key={finding}>{finding}</li>
        ))}
        <li>{verdict.verified}</li>
      </ul>
      <div class="claim">
        <p>
          {verdict.claim} {falseSuccess && <strong class="danger">{falseSuccess}</strong>}
        </p>
        {summary && (
          <p>
            {summary.by}: <q>{summary.text}</q>
          </p>
        )}
      </div>
    </section>
  );
}
