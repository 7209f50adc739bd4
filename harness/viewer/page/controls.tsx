// The operator's controls for a running trial.
import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { LinkCommand } from '../../control/link.ts';
import { TextForm } from './parts.tsx';
import type { View } from './reduce.ts';

interface ControlProps {
  view: View;
  send: (command: LinkCommand) => void;
}

export function Controls({ view: { operator, inOurLoop }, send }: ControlProps): VNode {
  const modeButton = (command: 'autopilot' | 'approve-steps', label: string): VNode => (
    <button aria-pressed={operator.mode === command} onClick={() => send({ command })}>
      {label}
    </button>
  );
  return (
    <div class="row" role="group" aria-label="Controls">
      {inOurLoop && (
        <>
          <span class="switch">
            {modeButton('autopilot', 'Autopilot')}
            {modeButton('approve-steps', 'Approve each step')}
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

export function ApprovalPrompt({ view: { operator, steerable, waitingSeq: seq }, send }: ControlProps): VNode {
  const reject = (text = ''): void => send({ command: 'reject', seq, text: text || 'Find another way.' });
  const approve = useRef<HTMLButtonElement>(null);
  // Approve gets the focus so that Enter approves each step, unless the user is already on another control.
  useEffect(() => {
    if (document.activeElement?.matches('body, main')) approve.current?.focus({ preventScroll: true });
  }, [seq]);
  return (
    <div class="question" role="group" aria-label="Waiting for approval">
      <code>{operator.waiting}</code>
      <div class="row">
        <button class="primary" ref={approve} onClick={() => send({ command: 'approve', seq })}>
          Approve
        </button>
        {steerable ? (
          <TextForm label="Or say what to do instead" button="Reject" optional onText={reject} />
        ) : (
          <button onClick={() => send({ command: 'reject', seq, text: 'It was not approved.' })}>Reject</button>
        )}
      </div>
    </div>
  );
}

export function Steering({ view: { steerable, inOurLoop }, send }: ControlProps): VNode {
  if (steerable)
    return <TextForm label="Steer the agent" button="Send" onText={(text) => send({ command: 'steer', text })} />;
  return (
    <p class="words muted">
      {inOurLoop
        ? 'A playbook cannot be steered. It skips a rejected step and goes on.'
        : 'An agent with its own loop cannot be steered or paused. It can only be stopped.'}
    </p>
  );
}
