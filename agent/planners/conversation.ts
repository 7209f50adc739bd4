// A trial's history with its model. It is only ever added to; to shed context, a new one starts from a digest.
import type { Plan, Turn } from '../contract/agent.ts';
import type { Task } from '../contract/task.ts';
import { shortened } from '../contract/words.ts';
import { fenced, taskText } from './prompt.ts';
import type { Entry, Reply } from './provider.ts';

/** About 40,000 tokens: below every provider's dearer long-context rate. */
const MAX_CHARS = 150_000;
const DIGEST_CHARS = 10_000;
const LEAST_PAGE_CHARS = 1000;
const FEW_STEPS = 3;

export class Conversation {
  entries: Entry[] = [];
  private readonly task: Task;
  private maxChars = MAX_CHARS;
  private pageChars = Infinity;
  /** The page as this conversation last showed it. */
  private shown?: string;
  /** The model's last turn, which the next message answers. */
  private last?: { ids: string[]; plan: Plan };
  private readonly steps: string[] = [];
  private readonly operatorSaid = new Set<string>();

  constructor(task: Task) {
    this.task = task;
  }

  /** Tells the model what came of its last turn and what the page shows now. */
  tell(turn: Turn): void {
    const { last } = this;
    if (last) {
      const did = 'action' in last.plan ? shortened(JSON.stringify(last.plan.action), 700) : 'No action';
      this.steps.push(`${turn.step - 1}. ${did} → ${shortened(turn.result?.message ?? '', 300)}`);
    }
    for (const message of this.operatorText(turn)) this.operatorSaid.add(message);
    if (!last) return this.restart(turn);

    const report = this.report(turn, 'invalid' in last.plan);
    const failed = turn.result?.failure !== undefined;
    const results = last.ids.map((id, index) =>
      index === 0 ? { id, text: report, failed } : { id, text: 'Not run: call one tool each turn.', failed: true },
    );
    // The operator speaks as the user, where no page's text can follow a tool call.
    const text = [...(results.length > 0 ? [] : [report]), ...this.orders(this.operatorText(turn), turn)].join('\n');
    if (results.length > 0) this.entries.push({ role: 'results', results });
    if (text) this.entries.push({ role: 'user', text });
    if (this.size() > this.maxChars) this.restart(turn);
  }

  /** Adds the model's turn, and what was made of it. */
  hear({ native, calls }: Reply, plan: Plan): void {
    if (native !== undefined) this.entries.push({ role: 'model', native });
    this.last = { ids: calls.flatMap(({ id }) => id ?? []), plan };
  }

  /** After the model's context has overflowed. False when there is nothing left to shed. */
  shrink(turn: Turn): boolean {
    if (this.entries.length > 1) this.maxChars = this.size() * 0.8;
    else {
      const longest = Math.max(turn.observation.text.length, turn.result?.message.length ?? 0, this.digest().length);
      const shown = Math.min(this.pageChars, longest);
      if (shown <= LEAST_PAGE_CHARS) return false;
      this.pageChars = Math.max(LEAST_PAGE_CHARS, Math.floor(shown / 2));
    }
    this.restart(turn);
    return true;
  }

  private size(): number {
    return JSON.stringify(this.entries).length;
  }

  private restart(turn: Turn): void {
    this.shown = undefined;
    const earlier = `Your steps so far, which have collected ${turn.rowCount} rows. Earlier pages are no longer shown.`;
    const parts = [
      taskText(this.task),
      ...(this.steps.length > 0 ? [earlier, fenced('result', this.digest())] : []),
      this.report(turn, this.last !== undefined && 'invalid' in this.last.plan),
      ...this.orders([...this.operatorSaid], turn),
    ];
    this.entries = [{ role: 'user', text: parts.join('\n') }];
  }

  /** The latest steps, as many as there is room for. */
  private digest(): string {
    let room = Math.min(DIGEST_CHARS, this.maxChars / 4, this.pageChars);
    const first = this.steps.findLastIndex((step) => (room -= step.length) < 0) + 1;
    return [...(first > 0 ? [`(${first} earlier steps are left out)`] : []), ...this.steps.slice(first)].join('\n');
  }

  private operatorText({ result, messages }: Turn): string[] {
    return result?.failure === 'rejected' ? [result.message, ...messages] : messages;
  }

  private orders(messages: string[], { stepsLeft }: Turn): string[] {
    const warning =
      stepsLeft === 0 ? 'This is your last step: finish now.' : `Steps left after this one: ${stepsLeft}.`;
    return [...messages, ...(stepsLeft < FEW_STEPS ? [warning] : [])].map((text) => fenced('operator', text));
  }

  /** `ownWords`: the result is this planner's complaint about the last turn, so it is not fenced off as data. */
  private report({ result, observation }: Turn, ownWords: boolean): string {
    const message = result?.failure === 'rejected' ? 'Not run.' : result?.message;
    const outcome = [
      !ownWords && message && `${result?.failure ? 'Failed. ' : ''}${message}`,
      result?.incomplete && !message?.includes(result.incomplete) && `Incomplete: ${result.incomplete}`,
      ...observation.notices.filter((notice) => !observation.text.includes(notice)),
    ].filter(Boolean);
    const { text } = observation;
    const cut =
      text.length > this.pageChars ? '\nThe page is cut to fit your context: use read with find for the rest.' : '';
    const page =
      text === this.shown ? 'The page has not changed.' : fenced('page', shortened(text, this.pageChars)) + cut;
    this.shown = text;
    return [
      ownWords && message,
      outcome.length > 0 && fenced('result', shortened(outcome.join('\n'), this.pageChars)),
      page,
    ]
      .filter(Boolean)
      .join('\n');
  }
}
