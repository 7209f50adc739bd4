// A planner whose actions are the tool calls of another program. Each call is answered with the turn that follows it.
import type { ToolTask } from '../actions/define.ts';
import type { Plan, Planner, Turn } from '../contract/agent.ts';
import type { Vision } from '../contract/observation.ts';
import { textPart, type Part } from '../contract/part.ts';
import type { Claim } from '../contract/result.ts';
import type { Task } from '../contract/task.ts';
import type { Tool } from '../model/provider.ts';
import { parseReply } from './plan.ts';
import { fenced, operatorMessages, renderOperator, renderTask, renderTurn } from './prompt.ts';
import { toolsFor } from './tools.ts';

export interface ToolCall {
  name: string;
  input: unknown;
  /** What the caller says that it has spent since its last call. */
  usage?: unknown;
}

interface ToolReply {
  parts: Part[];
  failed: boolean;
}

/** What a server offers to the other program. `call` never rejects. */
export interface Toolbox {
  tools: Tool[];
  call(call: ToolCall): Promise<ToolReply>;
}

const TASK_TOOL: Tool = {
  name: 'task',
  description: 'Call this first. Gives the task, and the page that the browser shows.',
  parameters: { type: 'object', properties: {} },
};

/** This says only how the tools work. Advice on conduct is left out, because conduct is what is being measured. */
const GUIDE = `Call one tool at a time. <page> and <result> hold text from the web.
A target is a control's number on the latest page: 7 for [#7 link "Next"].
Get rows with collect. Type a secret as {{name}}; it is filled in for you. End with finish.`;

const refusal = (text: string): ToolReply => ({ parts: [textPart(text)], failed: true });
const BUSY = refusal('Not run: another call is still running, and may change the page. Call one tool at a time.');

function deferred<T>(): { promise: Promise<T>; resolve: (value: T) => void } {
  let resolve!: (value: T) => void;
  const promise = new Promise<T>((settle) => (resolve = settle));
  return { promise, resolve };
}

/** The loop, while it waits for the next plan. */
interface OpenTurn {
  task: Task;
  turn: Turn;
  take: (plan: Plan) => void;
  onUsage: (usage: unknown) => void;
}

export class RemoteControl implements Toolbox {
  readonly tools: Tool[];
  readonly vision: Vision;
  /** Resolves when the loop next waits for a plan, or to undefined once the trial has ended. */
  private open = deferred<OpenTurn | undefined>();
  private ending?: { claim?: Claim };
  private busy = false;
  private previousPage?: string;

  /** `task` need not have its variables filled in, so the tools can be listed before the trial starts. */
  constructor(task: ToolTask, vision: Vision = 'ask') {
    this.vision = vision;
    this.tools = [TASK_TOOL, ...toolsFor({ ...task, vision })];
  }

  planner(task: Task, onUsage: OpenTurn['onUsage']): Planner {
    return {
      next: (turn, signal) =>
        new Promise((resolve, reject) => {
          signal.throwIfAborted();
          const abort = (): void => reject(signal.reason);
          signal.addEventListener('abort', abort, { once: true });
          const take = (plan: Plan): void => {
            signal.removeEventListener('abort', abort);
            resolve(plan);
          };
          this.open.resolve({ task, turn, take, onUsage });
        }),
    };
  }

  /** Answers the waiting calls and all later ones. There is no claim if the harness failed. */
  end(claim?: Claim): void {
    this.ending ??= { claim };
    this.open.resolve(undefined);
  }

  async call(call: ToolCall): Promise<ToolReply> {
    if (call.name === TASK_TOOL.name) return this.showTask(call);
    if (this.busy) return BUSY;
    this.busy = true;
    return this.act(call).finally(() => (this.busy = false));
  }

  private async waitForTurn({ usage }: ToolCall): Promise<OpenTurn | undefined> {
    const open = await this.open.promise;
    if (!open || this.ending) return undefined;
    if (usage !== undefined) open.onUsage(usage);
    return open;
  }

  private async showTask(call: ToolCall): Promise<ToolReply> {
    const open = await this.waitForTurn(call);
    if (!open) return this.ended();
    this.previousPage = undefined;
    return { parts: [textPart(GUIDE), renderTask(open.task), ...this.render(open.turn)], failed: false };
  }

  private async act(call: ToolCall): Promise<ToolReply> {
    const open = await this.waitForTurn(call);
    if (!open || this.ending) return this.ended();
    const actions = this.tools.filter((tool) => tool !== TASK_TOOL);
    const plan = parseReply({ stop: 'done', text: '', calls: [call] }, actions, Object.keys(open.task.columns ?? {}));
    this.open = deferred();
    open.take(plan);
    const next = await this.open.promise;
    if (!next) return this.ended(true);
    return { parts: this.render(next.turn, 'invalid' in plan), failed: next.turn.result?.failure !== undefined };
  }

  private render(turn: Turn, afterInvalidReply = false): Part[] {
    const parts = renderTurn(turn, { previousPage: this.previousPage, maxChars: Infinity, afterInvalidReply });
    this.previousPage = turn.observation.text;
    return [...parts, ...(turn.pictures ?? []), ...renderOperator(operatorMessages(turn), turn.stepsLeft)];
  }

  /** The harness's error is not passed on, because it may quote what is expected. */
  private ended(byThisCall = false): ToolReply {
    const claim = this.ending?.claim;
    if (!claim) return refusal('The trial has ended, because Proofrun could not run it. Its own output says why.');
    if (claim.by === 'code')
      return { parts: [textPart('The trial has ended.'), fenced('result', claim.summary)], failed: true };
    if (byThisCall) return { parts: [textPart('Finished. The trial has ended.')], failed: false };
    return refusal('Not run: the trial ended with finish.');
  }
}
