// The operator's controls for a running trial.
import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { LinkCommand } from '../../run/link.ts';
import { WordsForm } from './parts.tsx';
import type { View } from './reduce.ts';

interface ControlProps {
  view: View;
  send: (command: LinkCommand) => void;
}

export function Controls({ view: { operator, start }, send }: ControlProps): VNode {
  const mode = (command: 'autopilot' | 'approve-steps', label: string): VNode => (
    <button aria-pressed={operator.mode === command} onClick={() => send({ command })}>
      {label}
    </button>
  );
  return (
    <div class="row" role="group" aria-label="Controls">
      {start?.steerable && (
        <>
          <span class="switch">
            {mode('autopilot', 'Autopilot')}
            {mode('approve-steps', 'Approve each step')}
          </span>
          <button onClick={() => send({ command: operator.paused ? 'resume' : 'pause' })}>
            {operator.paused ? 'Resume' : 'Pause'}
          </button>
        </>
      )}
      <button class="danger" onClick={() => send({ command: 'stop' })}>
        Stop
      </button>
    </div>
  );
}

export function Question({ view: { operator, asked: seq }, send }: ControlProps): VNode {
  const approve = useRef<HTMLButtonElement>(null);
  // Enter approves step after step, but the focus is never taken from someone who is typing or on another control.
  useEffect(() => {
    if (document.activeElement === document.body) approve.current?.focus({ preventScroll: true });
  }, [seq]);
  return (
    <div class="question" role="group" aria-label="Waiting for approval">
      <code>{operator.waiting}</code>
      <div class="row">
        <button class="primary" ref={approve} onClick={() => send({ command: 'approve', seq })}>
          Approve
        </button>
        <WordsForm
          label="Or say what to do instead"
          button="Reject"
          optional
          onWords={(text) => send({ command: 'reject', seq, text: text || 'Find another way.' })}
        />
      </div>
    </div>
  );
}
