// The one state machine for pause, resume, stop, approve, reject and steer. YAML, the terminal and the viewer all drive it.
import { EventEmitter, once } from 'node:events';
import type { Gate } from '../../agent/contract/agent.ts';
import type { Journal, OperatorState } from '../../agent/contract/events.ts';
import type { Clock } from './clock.ts';
import { Halt, untilAborted } from './halt.ts';

export type Command =
  | { command: 'pause' | 'resume' | 'stop' | 'approve' | OperatorState['mode'] }
  | { command: 'reject' | 'steer'; text: string };

export interface Request {
  kind: 'action' | 'write';
  description: string;
}

type Answer = { rejected: string } | undefined;
type Pending = Request & { decision?: { answer: Answer } };

export class Operator implements Gate {
  /** Called as each request arrives, when a `reject` would apply to it. */
  onRequest?: (request: Request) => void;

  private mode: OperatorState['mode'];
  private paused = false;
  private stopped = false;
  private pending: Pending[] = [];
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
    const waiting = this.pending.find((request) => !request.decision && this.needsApproval(request))?.description;
    return { paused: this.paused, stopped: this.stopped, mode: this.mode, ...(waiting !== undefined && { waiting }) };
  }

  /** True while an action or a write is waiting here. */
  get holding(): boolean {
    return this.pending.length > 0;
  }

  /** Returns why the command does not apply now, or nothing when it took effect. */
  send(command: Command): string | undefined {
    if (this.trial.signal.aborted) return 'The trial has ended.';
    const request = this.pending.find(({ decision }) => !decision);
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
        request.decision = { answer: command.command === 'reject' ? { rejected: command.text } : undefined };
        if (command.command === 'reject' && request.kind === 'write')
          this.steers.push(`The operator rejected the request ${request.description}: ${command.text}`);
        break;
      case 'steer':
        this.steers.push(`The operator says: ${command.text}`);
        break;
      case 'autopilot':
      case 'approve-steps':
      case 'approve-writes':
        this.mode = command.command;
    }
    this.announce(command.command, 'text' in command ? command.text : undefined);
    if (this.stopped) this.trial.abort(new Halt('blocked', 'stopped', 'The operator stopped the trial.'));
    return undefined;
  }

  ready(): Promise<void> {
    return this.until(() => !this.paused && this.pending.length === 0);
  }

  admit(description: string): Promise<Answer> {
    return this.decide({ kind: 'action', description });
  }

  /** Never throws, because its caller is a network handler: a write that outlives its trial is rejected. */
  admitWrite(description: string): Promise<Answer> {
    return this.decide({ kind: 'write', description }).catch(() => ({ rejected: 'The trial has ended.' }));
  }

  takeSteers(): string[] {
    return this.steers.splice(0);
  }

  private needsApproval({ kind }: Request): boolean {
    return this.mode === (kind === 'action' ? 'approve-steps' : 'approve-writes');
  }

  private async decide(request: Pending): Promise<Answer> {
    this.pending.push(request);
    try {
      this.onRequest?.(request);
      if (!request.decision && this.needsApproval(request)) this.announce('waiting');
      await this.until(() => !this.paused && (request.decision !== undefined || !this.needsApproval(request)));
      return request.decision?.answer;
    } finally {
      this.pending = this.pending.filter((each) => each !== request);
      this.changes.emit('change');
    }
  }

  private async until(condition: () => boolean): Promise<void> {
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
