// `run --approve`: asks in the terminal before each step.
import { createInterface } from 'node:readline';
import type { OperatorCommand } from '../control/operator.ts';
import type { LiveTrial } from '../control/link.ts';

const PROMPT = '      Approve? [Enter or y] yes, [a] all from here, [n] no, [q] stop, or type what to do instead: ';

function parseAnswer(answer: string): OperatorCommand {
  if (/^(y|yes|)$/i.test(answer)) return { command: 'approve' };
  if (/^(a|all)$/i.test(answer)) return { command: 'autopilot' };
  if (/^(q|quit|stop)$/i.test(answer)) return { command: 'stop' };
  return { command: 'reject', text: /^no?$/i.test(answer) ? 'Find another way.' : answer };
}

export function askInTerminal({ operator, listen }: LiveTrial): void {
  const terminal = createInterface({ input: process.stdin, terminal: false });
  const answers = terminal[Symbol.asyncIterator]();

  async function ask(): Promise<void> {
    process.stderr.write(PROMPT);
    const answer = await answers.next();
    if (!process.stdin.isTTY) process.stderr.write(answer.done ? 'no more input, so stopping\n' : `${answer.value}\n`);
    operator.send(answer.done ? { command: 'stop' } : parseAnswer(answer.value.trim()));
  }

  listen((event) => {
    if (event.type === 'operator' && event.command === 'waiting') void ask();
    if (event.type === 'end') terminal.close();
  });
}
