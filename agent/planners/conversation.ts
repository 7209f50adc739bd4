// Keeps a trial's history with its model. Providers reject an edited history, so messages are only appended.
// When the history grows too large, a new conversation starts from the task and a digest of the latest steps.
// That is also how old pictures are dropped.
import type { Plan, Turn } from '../contract/agent.ts';
import { truncate } from '../contract/format.ts';
import { partSize, textPart, type Part } from '../contract/part.ts';
import type { Task } from '../contract/task.ts';
import { countPictures, partsOf, type Message, type Reply } from '../model/provider.ts';
import { fenced, operatorMessages, renderOperator, renderTask, renderTurn } from './prompt.ts';

/** This is about 40,000 tokens, which is below the size at which any provider charges its long-context rate. */
const MAX_CHARS = 150_000;
/** Some providers refuse a request with more pictures than this, and others then require smaller ones. */
const MAX_PICTURES = 20;
/** Each message counts this much on top of its content, for its role and its call ids. */
const MESSAGE_OVERHEAD_CHARS = 60;
const MAX_DIGEST_CHARS = 10_000;
const MIN_PAGE_CHARS = 1000;
const NOT_RUN = { parts: [textPart('Not run: call one tool each turn.')], failed: true };

function contentSize(message: Message): number {
  if (message.role === 'model') return JSON.stringify(message.native).length;
  return partsOf(message).reduce((sum, part) => sum + partSize(part), 0);
}

export class Conversation {
  messages: Message[] = [];
  private readonly task: Task;
  private maxChars = MAX_CHARS;
  private maxPageChars = Infinity;
  private previousPage?: string;
  private lastReply?: { callIds: string[]; plan: Plan };
  private readonly stepSummaries: string[] = [];
  private readonly allOperatorMessages = new Set<string>();

  constructor(task: Task) {
    this.task = task;
  }

  /** Tells the model the result of its last action and what the page shows now. */
  addTurn(turn: Turn): void {
    for (const message of operatorMessages(turn)) this.allOperatorMessages.add(message);
    if (!this.lastReply) return this.restart(turn);
    const { callIds, plan } = this.lastReply;
    const action = 'action' in plan ? truncate(JSON.stringify(plan.action), 700) : 'No action';
    this.stepSummaries.push(`${turn.step - 1}. ${action} → ${truncate(turn.result?.message ?? '', 300)}`);

    const parts = this.render(turn);
    const operatorParts = renderOperator(operatorMessages(turn), turn.stepsLeft);
    if (callIds.length === 0) {
      this.messages.push({ role: 'user', parts: [...parts, ...operatorParts] });
    } else {
      const failed = turn.result?.failure !== undefined;
      const results = callIds.map((id, index) => (index === 0 ? { id, parts, failed } : { id, ...NOT_RUN }));
      this.messages.push({ role: 'results', results });
      // The operator's words go in a user message, which keeps them apart from the page's text in the tool result.
      if (operatorParts.length > 0) this.messages.push({ role: 'user', parts: operatorParts });
    }
    if (this.size() > this.maxChars || countPictures(this.messages) > MAX_PICTURES) this.restart(turn);
  }

  addReply({ native, calls }: Reply, plan: Plan): void {
    if (native !== undefined) this.messages.push({ role: 'model', native });
    this.lastReply = { callIds: calls.flatMap(({ id }) => id ?? []), plan };
  }

  /** Makes the conversation smaller after the model's context has overflowed. Returns false if it cannot. */
  shrink(turn: Turn): boolean {
    if (this.messages.length > 1) {
      this.maxChars = this.size() * 0.8;
    } else {
      const longest = Math.max(turn.observation.text.length, turn.result?.message.length ?? 0, this.digest().length);
      const shownChars = Math.min(this.maxPageChars, longest);
      if (shownChars <= MIN_PAGE_CHARS) return false;
      this.maxPageChars = Math.max(MIN_PAGE_CHARS, Math.floor(shownChars / 2));
    }
    this.restart(turn);
    return true;
  }

  private size(): number {
    return this.messages.reduce((sum, message) => sum + MESSAGE_OVERHEAD_CHARS + contentSize(message), 0);
  }

  private restart(turn: Turn): void {
    this.previousPage = undefined;
    const parts = [renderTask(this.task)];
    if (this.stepSummaries.length > 0) {
      const intro = `Your steps so far, which have collected ${turn.rowCount} rows. Earlier pages are no longer shown.`;
      parts.push(textPart(intro), fenced('result', this.digest()));
    }
    parts.push(...this.render(turn), ...renderOperator([...this.allOperatorMessages], turn.stepsLeft));
    this.messages = [{ role: 'user', parts }];
  }

  /** Lists as many of the latest steps as there is room for. */
  private digest(): string {
    let room = Math.min(MAX_DIGEST_CHARS, this.maxChars / 4, this.maxPageChars);
    const omitted = this.stepSummaries.findLastIndex((step) => (room -= step.length) < 0) + 1;
    const lines = this.stepSummaries.slice(omitted);
    if (omitted > 0) lines.unshift(`(${omitted} earlier steps are left out)`);
    return lines.join('\n');
  }

  private render(turn: Turn): Part[] {
    const afterInvalidReply = this.lastReply && 'invalid' in this.lastReply.plan;
    const parts = renderTurn(turn, { previousPage: this.previousPage, maxChars: this.maxPageChars, afterInvalidReply });
    this.previousPage = turn.observation.text;
    return [...parts, ...(turn.pictures ?? [])];
  }
}
