// Pauses, resumes, stops, approves, rejects and steers a trial. A spec's rules, the terminal and the viewer all use it.
import { EventEmitter, once } from 'node:events';
import type { Gate } from '../../agent/contract/agent.ts';
import type { Journal, OperatorState } from '../../agent/contract/events.ts';
import type { Clock } from './clock.ts';
import { Halt, untilAborted } from './halt.ts';

export type OperatorCommand =
  | { command: 'pause' | 'resume' | 'stop' | 'approve' | OperatorState['mode'] }
  | { command: 'reject' | 'steer'; text: string };

/** An action that the agent is about to take, or a write that the browser is about to send. */
export type ApprovalRequest =
  { kind: 'action'; description: string } | { kind: 'write'; description: string; method: string; url: string };

type Rejection = { rejected: string };
type PendingRequest = ApprovalRequest & { isDecided?: boolean; rejection?: Rejection };

export class Operator implements Gate {
  /** This is called as each request arrives. It can answer the request at once by sending `reject`. */
  onRequest?: (request: ApprovalRequest) => void;

  private mode: OperatorState['mode'];
  private paused = false;
  private stopped = false;
  private pending: PendingRequest[] = [];
  private steers: string[] = [];
  private readonly changes = new EventEmitter().setMaxListeners(0);
  private readonly journal: Journal;
  private readonly clock: Clock;
  private readonly trial: AbortController;

  constructor(journal: Journal, clock: Clock, trial: AbortController, mode: OperatorState['mode'] = 'autopilot') {
    this.journal = journal;
    this.clock = clock;
    this.trial = trial;
    this.mode = mode;
    if (mode !== 'autopilot') this.announce(mode);
  }

  get state(): OperatorState {
    const waiting = this.pending.find((request) => !request.isDecided && this.needsApproval(request))?.description;
    return { paused: this.paused, stopped: this.stopped, mode: this.mode, ...(waiting !== undefined && { waiting }) };
  }

  /** True while an action or a write is waiting here. */
  get holding(): boolean {
    return this.pending.length > 0;
  }

  /** Returns why the command does not apply now, or nothing when it took effect. */
  send(command: OperatorCommand): string | undefined {
    if (this.trial.signal.aborted) return 'The trial has ended.';
    const request = this.pending.find(({ isDecided }) => !isDecided);
    switch (command.command) {
      case 'pause':
      case 'resume':
        this.paused = command.command === 'pause';
        break;
      case 'stop':
        this.stopped = true;
        break;
      case 'approve':
      case 'reject':
        if (!request) return `Nothing is waiting to ${command.command}.`;
        request.isDecided = true;
        if (command.command === 'reject') this.reject(request, command.text);
        break;
      case 'steer':
        this.steers.push(`The operator says: ${command.text}`);
        break;
      case 'autopilot':
      case 'approve-steps':
        this.mode = command.command;
    }
    this.announce(command.command, 'text' in command ? command.text : undefined);
    if (this.stopped) this.trial.abort(new Halt('blocked', 'stopped', 'The operator stopped the trial.'));
    return undefined;
  }

  ready(): Promise<void> {
    return this.waitUntil(() => !this.paused && this.pending.length === 0);
  }

  admit(description: string): Promise<Rejection | undefined> {
    return this.decide({ kind: 'action', description });
  }

  /** This never throws. A write that is still waiting when the trial ends is rejected instead. */
  admitWrite({ method, url }: { method: string; url: string }): Promise<Rejection | undefined> {
    const decision = this.decide({ kind: 'write', description: `${method} ${url}`, method, url });
    return decision.catch(() => ({ rejected: 'The trial has ended.' }));
  }

  takeSteers(): string[] {
    return this.steers.splice(0);
  }

  private reject(request: PendingRequest, text: string): void {
    request.rejection = { rejected: text };
    // A rejected action gets the operator's words in its result. A write has no result, so they are sent as a steer.
    if (request.kind === 'write') this.steers.push(`The operator rejected the request ${request.description}: ${text}`);
  }

  private needsApproval({ kind }: ApprovalRequest): boolean {
    return kind === 'action' && this.mode === 'approve-steps';
  }

  private async decide(request: PendingRequest): Promise<Rejection | undefined> {
    this.pending.push(request);
    try {
      this.onRequest?.(request);
      if (!request.isDecided && this.needsApproval(request)) this.announce('waiting');
      await this.waitUntil(() => !this.paused && (request.isDecided || !this.needsApproval(request)));
      return request.rejection;
    } finally {
      this.pending = this.pending.filter((each) => each !== request);
      this.changes.emit('change');
    }
  }

  /** The agent's clock is stopped during the wait. */
  private async waitUntil(condition: () => boolean): Promise<void> {
    this.trial.signal.throwIfAborted();
    if (condition()) return;
    const release = this.clock.hold();
    try {
      while (!condition()) await untilAborted(once(this.changes, 'change'), this.trial.signal);
      this.trial.signal.throwIfAborted();
    } finally {
      release();
    }
  }

  private announce(command: string, text?: string): void {
    this.journal.emit({ type: 'operator', command, text, state: this.state });
    this.changes.emit('change');
  }
}
