// What the reporter prints while tests run, and where.
import { styleText } from 'node:util';
import type { FullConfig } from '@playwright/test/reporter';
import { oneLine } from '../report/terminal.ts';
import { duration } from '../report/words.ts';
import type { Entry } from './reporter-ledger.ts';

type Colour = 'green' | 'red' | 'yellow' | 'dim';

const MARKS = { pass: ['✓', 'green'], fail: ['✗', 'red'], error: ['!', 'yellow'], skipped: ['-', 'dim'] } as const;
const PROGRESS_REPORTERS = ['list', 'line', 'dot', 'failures'];

function ownsStdout([name, options]: FullConfig['reporter'][number]): boolean {
  if (name !== 'json' && name !== 'junit') return false;
  const variables = ['FILE', 'NAME'].map((ending) => process.env[`PLAYWRIGHT_${name.toUpperCase()}_OUTPUT_${ending}`]);
  return !(options as { outputFile?: string } | undefined)?.outputFile && !variables.some(Boolean);
}

export class Terminal {
  /** Another reporter shows progress and failures. Only the verdict is added, as it can differ from that reporter's. */
  private readonly quiet: boolean;
  private readonly out: NodeJS.WriteStream;
  private total = 0;
  private done = 0;

  constructor(reporters: FullConfig['reporter']) {
    this.quiet = reporters.some(([name]) => PROGRESS_REPORTERS.includes(name));
    this.out = reporters.some(ownsStdout) ? process.stderr : process.stdout;
  }

  print(text: string, colour?: Colour): void {
    this.out.write(`${colour ? this.paint(colour, text) : text}\n`);
  }

  private paint(colour: Colour, text: string): string {
    return this.out.isTTY && this.out.hasColors() ? styleText(colour, text) : text;
  }

  begin(total: number, heading: string): void {
    this.total = total;
    if (!this.quiet && total > 0) this.print(`\n${heading}\n`);
  }

  /** What the tests themselves print. */
  relay(chunk: string | Buffer, to: 'out' | 'error'): void {
    if (!this.quiet) (to === 'out' ? this.out : process.stderr).write(chunk);
  }

  error(text: string): void {
    if (!this.quiet) this.print(`\n${text}\n`);
  }

  result({ outcome, name, actor, ms, message }: Entry, project: string | undefined, retry: number): void {
    if (this.quiet) return;
    if (retry === 0) this.done++;
    const [mark, colour] = MARKS[outcome];
    const place =
      retry > 0 ? `retry ${retry}` : `${String(this.done).padStart(String(this.total).length)}/${this.total}`;
    const title = oneLine(project ? `[${project}] ${name}` : name);
    const details = [
      actor?.source,
      outcome === 'skipped' ? oneLine(message.replace(/^.*? was skipped/, 'skipped')) : duration(ms),
    ];
    this.print(
      `  ${this.paint(colour, mark)} ${this.paint('dim', place)} ${title} ${this.paint('dim', `(${details.filter(Boolean).join(', ') || 'skipped'})`)}`,
    );
    if (outcome === 'fail' || outcome === 'error') this.print(`${message.replace(/^/gm, '      ')}\n`);
  }
}
