// Prints the reporter's progress lines, and its closing table and verdict.
import { styleText } from 'node:util';
import type { FullConfig } from '@playwright/test/reporter';
import type { TestWithTrials } from '../report/folder.ts';
import { duration } from '../report/format.ts';
import { testCase } from '../report/junit.ts';
import type { Manifest } from '../report/manifest.ts';
import { Progress } from '../report/progress.ts';
import { summaryText, verdictLine } from '../report/summary.ts';
import { oneLine, StaleSteps } from '../report/terminal.ts';
import type { WrittenReport } from '../report/write.ts';
import { displayPath } from '../spec/file.ts';
import { CANNOT_SAVE, isDiskFull } from '../trial/store/disk.ts';

type Colour = 'green' | 'red' | 'yellow' | 'dim';

const MARKS = { pass: ['✓', 'green'], fail: ['✗', 'red'], error: ['!', 'yellow'], skipped: ['-', 'dim'] } as const;
const VERDICT_COLOURS = { pass: 'green', fail: 'red', inconclusive: 'yellow' } as const;
const MAX_WARNINGS = 20;
const PROGRESS_REPORTERS = ['list', 'line', 'dot', 'failures'];

/** Whether this reporter writes JSON or XML to stdout, which our lines would corrupt. */
function ownsStdout([name, options]: FullConfig['reporter'][number]): boolean {
  if (name !== 'json' && name !== 'junit') return false;
  const variables = ['FILE', 'NAME'].map((ending) => process.env[`PLAYWRIGHT_${name.toUpperCase()}_OUTPUT_${ending}`]);
  return !(options as { outputFile?: string } | undefined)?.outputFile && !variables.some(Boolean);
}

export class Terminal {
  /** True if another reporter shows progress. The verdict is still printed, because it can differ from that reporter's. */
  private readonly quiet: boolean;
  private readonly out: NodeJS.WriteStream;
  private readonly staleSteps = new StaleSteps();
  private progress?: Progress;
  private total = 0;
  private done = 0;
  private saidDiskIsFull = false;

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
    this.progress = new Progress(total, Date.now());
    if (!this.quiet && total > 0) this.print(`\n${heading}\n`);
  }

  /** Passes on what the tests themselves print. */
  relay(chunk: string | Buffer, to: 'out' | 'error'): void {
    if (!this.quiet) (to === 'out' ? this.out : process.stderr).write(chunk);
  }

  error(text: string): void {
    if (isDiskFull(text)) this.diskIsFull();
    else if (!this.quiet) this.print(`\n${text}\n`);
  }

  private diskIsFull(): void {
    if (!this.saidDiskIsFull) this.print(`\n${CANNOT_SAVE}\n`, 'red');
    this.saidDiskIsFull = true;
  }

  /** `isSaved` is true for a trial that an earlier start of this run made. */
  result({ test, trials }: TestWithTrials, project: string | undefined, retry: number, isSaved: boolean): void {
    for (const each of trials) this.staleSteps.add(each);
    if (this.quiet) return;
    if (retry === 0) this.done++;
    const [trial] = trials;
    const { outcome, name, ms, message } = testCase(test, trial);
    const [mark, colour] = MARKS[outcome];
    const count = `${String(this.done).padStart(String(this.total).length)}/${this.total}`;
    const place = retry > 0 ? `retry ${retry}` : count;
    const title = oneLine(project ? `[${project}] ${name}` : name);
    const skipReason = test.isEval && trial && oneLine(`skipped: ${trial.error ?? ''}`);
    const time = isSaved ? 'saved earlier' : duration(ms);
    const details = [trial?.source, outcome === 'skipped' ? skipReason : time].filter(Boolean).join(', ');
    const ending = this.paint('dim', `(${details || 'skipped'})`);
    this.print(`  ${this.paint(colour, mark)} ${this.paint('dim', place)} ${title} ${ending}`);
    const failed = outcome === 'fail' || outcome === 'error';
    if (failed && trial?.outcome !== 'fail' && isDiskFull(message)) this.diskIsFull();
    else if (failed) this.print(`${message.replace(/^/gm, '      ')}\n`);
    const progress = retry === 0 && this.progress?.add({ ran: !isSaved && outcome !== 'skipped', failed }, Date.now());
    if (progress) this.print(`  ${progress}`, 'dim');
  }

  end({ summary, allureFile }: WrittenReport, manifest: Manifest, runDir: string, warnings: string[]): void {
    this.print(`\n${summaryText(summary)}\n`);
    for (const line of this.staleSteps.lines()) this.print(line);
    for (const warning of warnings.slice(-MAX_WARNINGS)) this.print(`Warning: ${oneLine(warning)}`, 'yellow');
    if (manifest.browsers?.length) this.print(`Browser: ${oneLine(manifest.browsers.join(', '))}`);
    this.print(`Run:    ${displayPath(runDir)}`);
    if (allureFile) this.print(`Report: ${displayPath(allureFile)}`);
    this.print(verdictLine(summary, manifest.reportOnly), VERDICT_COLOURS[summary.verdict]);
  }
}
