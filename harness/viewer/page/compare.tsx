// Shows two trials side by side, lined up by step, with the pictures open at their first difference.
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { pluralize } from '../../../agent/contract/format.ts';
import { DIFFERENCE_WORDS } from '../../report/align.ts';
import type { ComparedStep, Comparison } from '../api.ts';
import { apiUrl, getJson, linkTo, useAttempt } from './client.ts';
import { Alert, Badge, formatTime } from './parts.tsx';
import { VerdictCard } from './verdict.tsx';

const SIDES = ['Left', 'Right'];

function StepText({ step }: { step?: ComparedStep | null }): VNode {
  if (!step) return <p class="muted">This trial took no such step.</p>;
  return (
    <div class={step.setback ? 'step failed' : 'step'}>
      <span class="muted">{step.step}</span>
      <div>
        <p>{step.why}</p>
        <code>{step.description}</code> {step.setback && <Badge of={step.setback} />}
        <p class="result">{step.message.split('\n', 1)[0]}</p>
        {step.rows.map((row, index) => (
          <p key={index}>
            <mark>{row}</mark>
          </p>
        ))}
        {step.moreRows > 0 && <p class="result">{step.moreRows} more rows differ.</p>}
      </div>
    </div>
  );
}

function StepPicture({ trialKey, step, side }: { trialKey: string; step?: ComparedStep | null; side: number }): VNode {
  if (!step?.picture) return <p class="muted">{step && 'No picture was saved.'}</p>;
  const source = apiUrl(`trials/${trialKey}/${step.picture.path}`);
  return (
    <a href={source} target="_blank" rel="noreferrer">
      <img src={source} alt={`${SIDES[side]} trial after step ${step.picture.step}`} />
    </a>
  );
}

interface LineProps extends Pick<Comparison, 'sides'> {
  line: Comparison['lines'][number];
  isFirst: boolean;
  startsOpen: boolean;
}

function Line({ sides, line: { steps, difference }, isFirst, startsOpen }: LineProps): VNode {
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <li class={`card line ${difference ? 'differs' : ''} ${isFirst ? 'first' : ''}`}>
      {difference && (
        <p class="difference">
          {isFirst && <strong>First difference. </strong>}
          {DIFFERENCE_WORDS[difference]}.
        </p>
      )}
      <button class="toggle" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        Pictures
      </button>
      <div class="pair">
        {sides.map((_, side) => (
          <StepText key={side} step={steps[side]} />
        ))}
        {isOpen &&
          sides.map(({ listing }, side) => (
            <StepPicture key={`picture ${side}`} trialKey={listing.key} step={steps[side]} side={side} />
          ))}
      </div>
    </li>
  );
}

function Sides({ comparison: { sides, lines, first } }: { comparison: Comparison }): VNode {
  const [folded, setFolded] = useState(first ?? 0);
  const sameText = lines.length > 0 ? 'The trials took the same steps and read the same values.' : 'Neither has steps.';
  const stepOf = (index: number): number | undefined => lines[index]?.steps.find(Boolean)?.step;
  function showFirst(): void {
    document.querySelector('.line.first')?.scrollIntoView();
    document.querySelector<HTMLElement>('.line.first button')?.focus();
  }
  return (
    <>
      <div class="row">
        <h1 class="grow">Two trials side by side</h1>
        {first === undefined ? (
          <p>{sameText}</p>
        ) : (
          <button onClick={showFirst}>First difference: step {stepOf(first)}</button>
        )}
      </div>
      <div class="pair heads">
        {sides.map(({ listing }, side) => (
          <p key={side}>
            <a href={linkTo({ trial: listing.key })}>{listing.title}</a> <Badge of={listing.verdict} />{' '}
            <span class="muted">
              {[listing.case && `case ${listing.case}`, listing.condition, formatTime(listing.startedAt)]
                .filter(Boolean)
                .join(' · ')}
            </span>
          </p>
        ))}
      </div>
      <div class="pair">
        {sides.map(({ verdict }, side) => (
          <VerdictCard key={side} verdict={verdict} label={`${SIDES[side]} verdict`} />
        ))}
      </div>
      {folded > 0 && (
        <button onClick={() => setFolded(0)}>Show the {pluralize(folded, 'step')} before, alike in both</button>
      )}
      <ol class="lines" aria-label="Steps, side by side">
        {[...lines.entries()].slice(folded).map(([index, line]) => (
          <Line
            key={index}
            sides={sides}
            line={line}
            isFirst={index === first}
            startsOpen={index === (first ?? lines.length - 1)}
          />
        ))}
      </ol>
    </>
  );
}

export function Compare({ left, right }: { left: string; right: string }): VNode {
  const [comparison, setComparison] = useState<Comparison>();
  const { error, attempt } = useAttempt();
  useEffect(() => attempt(async () => setComparison(await getJson(`compare/${left}/${right}`))), []);
  return (
    <div class="compare">
      <Alert text={error} />
      {comparison && <Sides comparison={comparison} />}
    </div>
  );
}
