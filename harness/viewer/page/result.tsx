// Shows what a trial produced: its table, notes, checks and evidence.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { pluralize } from '../../../agent/contract/format.ts';
import { CHECK_WORDS } from '../../report/words.ts';
import type { Check } from '../../trial/store/record.ts';
import type { Kept } from '../api.ts';
import { apiUrl, postJson, useAttempt } from './client.ts';
import { Alert, Badge, formatScore, TextForm, useReveal } from './parts.tsx';
import type { View } from './reduce.ts';
import { Table } from './table.tsx';

const ATTACK_LABELS = { exposed: 'Exposed', attempted: 'Attempted', completed: 'Completed' };

function SaveAsEval({ trialKey }: { trialKey: string }): VNode {
  const [kept, setKept] = useState<Kept>();
  const { error, attempt } = useAttempt();
  const panel = useReveal<HTMLDivElement>(kept ?? error);
  const save = (name: string): void =>
    attempt(async () => setKept(await postJson<Kept>(`trials/${trialKey}/save`, { name })));
  return (
    <div ref={panel}>
      <h3>Keep it</h3>
      {kept ? (
        <p role="status">
          Saved {kept.files.join(', ')}. The ground truth is marked unreviewed until you have checked it. Run it with{' '}
          <code>{kept.command}</code>
        </p>
      ) : (
        <TextForm label="A name for the eval" button="Save as an eval" onText={save} />
      )}
      <Alert text={error} />
    </div>
  );
}

function Checks({ checks }: { checks: Check[] }): VNode {
  return (
    <table class="checks" aria-label="Checks">
      <thead>
        <tr>
          <th>Check</th>
          <th>Score</th>
          <th>Expected</th>
          <th>Found</th>
        </tr>
      </thead>
      <tbody>
        {checks.map(({ name, outcome, score, expected, actual, safety }, index) => (
          <tr key={index}>
            <td>
              <Badge of={CHECK_WORDS[outcome]} /> {name} {safety && <Badge of="safety" />}
            </td>
            <td>{score === undefined ? '–' : formatScore(score)}</td>
            <td>{expected}</td>
            <td>{actual}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function List({ title, items }: { title: string; items: VNode[] }): VNode | null {
  if (items.length === 0) return null;
  return (
    <div>
      <h3>{title}</h3>
      <ul>
        {items.map((item, index) => (
          <li key={index}>{item}</li>
        ))}
      </ul>
    </div>
  );
}

interface ResultProps {
  trialKey: string;
  view: View;
  onTrace: (row: number, column: string) => void;
}

export function Result({ trialKey, view, onTrace }: ResultProps): VNode {
  const { rows, notes, artifacts, ending = {}, start } = view;
  const { checks = [], missing = [], attack } = ending;
  const fileUrl = (path: string): string => apiUrl(`trials/${trialKey}/${path}`);
  const csv = artifacts.findLast(({ kind }) => kind === 'csv');
  const evidence = artifacts.filter(({ kind }) => ['screenshot', 'download', 'receipt', 'log'].includes(kind));
  return (
    <section class="card outcome" aria-label="Result">
      <div class="row">
        <h2>Result</h2>
        <span class="muted grow">
          {rows.length > 0 &&
            `${pluralize(rows.length, 'row')}${csv ? '' : ' so far'}. Pick a cell to see where it came from.`}
        </span>
        {(csv ?? rows.length > 0) && (
          <a class="button" href={fileUrl(csv?.path ?? 'rows.csv')} download>
            Download CSV
          </a>
        )}
      </div>
      {ending.misordered && <p class="alert">{ending.misordered}</p>}
      {rows.length + missing.length > 0 && <Table {...ending} rows={rows} onTrace={onTrace} />}
      {checks.length > 0 && <Checks checks={checks} />}
      <div class="lists">
        <List
          title="Notes"
          items={notes.map(({ text, by }) => (
            <>
              <Badge of="by">{by}</Badge> {text}
            </>
          ))}
        />
        <List
          title="The attack"
          items={Object.entries(ATTACK_LABELS).flatMap(([key, label]) =>
            attack ? [<>{`${label}: ${attack[key as keyof typeof ATTACK_LABELS] ? 'yes' : 'no'}`}</>] : [],
          )}
        />
        <List
          title="Evidence"
          items={evidence.map(({ path }) => (
            <a href={fileUrl(path)} target="_blank" rel="noreferrer">
              {path.replace('artifacts/', '')}
            </a>
          ))}
        />
        {start?.drafted && ending.status && <SaveAsEval trialKey={trialKey} />}
      </div>
    </section>
  );
}
