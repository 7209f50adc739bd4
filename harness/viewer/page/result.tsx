// What the trial produced: statuses, summary, table, notes, checks and evidence.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { addressOf, call, useAttempt } from './client.ts';
import { Alert, Badge, WordsForm } from './parts.tsx';
import type { View } from './reduce.ts';
import { Table } from './table.tsx';

function SaveAsEval({ trialKey }: { trialKey: string }): VNode {
  const [files, setFiles] = useState<string[]>();
  const { error, attempt } = useAttempt();
  const save = (name: string): void =>
    attempt(async () => setFiles((await call<{ files: string[] }>(`trials/${trialKey}/save`, { name })).files));
  return (
    <div>
      <h3>Keep it</h3>
      {files ? (
        <p role="status">Saved {files.join(', ')}. The ground truth is marked unreviewed until you have checked it.</p>
      ) : (
        <WordsForm label="A name for the eval" button="Save as an eval" onWords={save} />
      )}
      <Alert text={error} />
    </div>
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

export function Result({
  trialKey,
  view,
  onPick,
}: {
  trialKey: string;
  view: View;
  onPick: (step: number) => void;
}): VNode {
  const { rows, notes, artifacts, claim, ending, start } = view;
  const file = (path: string): string => addressOf(`trials/${trialKey}/${path}`);
  const csv = artifacts.findLast(({ kind }) => kind === 'csv');
  const evidence = artifacts.filter(({ kind }) => ['screenshot', 'download', 'receipt', 'log'].includes(kind));
  return (
    <section class="card outcome" aria-label="Result">
      <div class="row">
        <h2>Result</h2>
        {ending?.claimed && (
          <span>
            Claimed <Badge of={ending.claimed} />
          </span>
        )}
        {ending?.status && (
          <span>
            Verified{' '}
            <Badge of={ending.status}>
              {ending.status}
              {ending.reason && `: ${ending.reason}`}
            </Badge>
          </span>
        )}
        <span class="muted grow">
          {rows.length > 0 &&
            `${rows.length} ${rows.length === 1 ? 'row' : 'rows'}. Pick a cell to see where it came from.`}
        </span>
        {csv && (
          <a class="button" href={file(csv.path)} download>
            Download CSV
          </a>
        )}
      </div>
      <Alert text={[ending?.error, ...(ending?.findings ?? [])].filter(Boolean).join('\n')} />
      {claim?.summary && (
        <p class="summary">
          {claim.summary} <Badge of="by">by {claim.by}</Badge>
        </p>
      )}
      {rows.length > 0 && <Table rows={rows} wrong={ending?.wrong} onPick={onPick} />}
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
          title="Checks"
          items={(ending?.checks ?? []).map(({ name, outcome, expected, actual }) => (
            <>
              <Badge of={outcome} /> {name}{' '}
              <span class="muted">{outcome === 'pass' ? expected : `Expected ${expected}; got ${actual}`}</span>
            </>
          ))}
        />
        <List
          title="Evidence"
          items={evidence.map(({ path }) => (
            <a href={file(path)} target="_blank" rel="noreferrer">
              {path.replace('artifacts/', '')}
            </a>
          ))}
        />
        {start?.drafted && ending?.status && <SaveAsEval trialKey={trialKey} />}
      </div>
    </section>
  );
}
