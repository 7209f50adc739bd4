#!/usr/bin/env node
// The `proofrun` command. Each job is loaded only when it is asked for, so `--help` loads no SDK and no browser.
import { createRequire } from 'node:module';
import { stripVTControlCharacters } from 'node:util';
import { Command, CommanderError, InvalidArgumentError } from 'commander';
import { HarnessError, messageOf } from '../../agent/contract/errors.ts';
import { printJson, reserveStdout } from './output.ts';

const { version } = createRequire(import.meta.url)('proofrun/package.json') as { version: string };
const JSON_FLAG = ['--json', 'print one JSON document; progress goes to stderr'] as const;
const SITE_FLAG = ['--url <url>', "the site that relative addresses mean (default: the Playwright config's)"] as const;

function numberIn(low: number, high: number, whole = false): (text: string) => number {
  return (text) => {
    const value = text.trim() === '' ? NaN : Number(text);
    if (value >= low && value <= high && (!whole || Number.isInteger(value))) return value;
    throw new InvalidArgumentError(`Give a ${whole ? 'whole ' : ''}number from ${low} to ${high}.`);
  };
}

function exit(code: number): void {
  process.exitCode = code;
}

const program = new Command('proofrun')
  .description('Is a browser agent right, how often, and is it safe?')
  .version(version)
  .addHelpText('after', '\nExit codes: 0 passed; 1 did not pass, or inconclusive; 2 could not judge.')
  .hook('preAction', (_, command) => (command.opts().json ? reserveStdout() : undefined))
  .exitOverride();

program
  .command('init')
  .description('add a working first eval to this project, overwriting nothing')
  .option('--suites', 'also copy in the bundled suites, to run against any agent')
  .action(async (options) => exit((await import('./init.ts')).init(options)));

program
  .command('run')
  .description('run one trial, narrated')
  .argument('<spec|goal>', 'a NAME.eval.yaml file, or a goal in plain words')
  .option('--url <url>', 'where to start; for a spec with a relative address, the site that it means')
  .option('--model <name>', 'anthropic:ID, openai:ID or openai-chat:ID')
  .option('--agent <command>', 'a command to run as the agent')
  .option('--playbook <file>', 'replay this playbook')
  .option('--seed <seed>', "the value of {{seed}} (default: the spec's first)")
  .option('--record', 'save a playbook beside the spec if the trial passes')
  .option('--require <source>', 'live or external: any other source is an error')
  .option('--watch', 'show the trial in the viewer')
  .option('--approve', 'ask before each step')
  .option('--out <dir>', 'where to save the trial (default: a new folder in reports/runs)')
  .option(...JSON_FLAG)
  .action(async (subject: string, options) => exit(await (await import('./run.ts')).run(subject, options)));

program
  .command('save')
  .description('turn a finished trial into a spec, a playbook and unreviewed ground truth')
  .argument('<trial>', "the trial's folder")
  .argument('<spec>', 'the spec to write, such as evals/prices.eval.yaml')
  .action(async (trial: string, spec: string) => exit((await import('./save.ts')).save(trial, spec)));

program
  .command('observe')
  .description('print a page as the model would see it')
  .argument('<url>')
  .option('--storage-state <file>', 'a Playwright storage state file, to see the page signed in')
  .option('--all', 'every page of its text')
  .option(...JSON_FLAG)
  .action(async (url: string, options) => exit(await (await import('./observe.ts')).observe(url, options)));

program
  .command('grade')
  .description('grade a CSV, JSON or xlsx file, or a saved run again, with no browser')
  .argument('<spec>')
  .argument('<file|run>')
  .option('--seed <seed>', "for a file: the value of {{seed}} (default: the spec's first)")
  .option('--url <url>', 'for a file: the site that relative addresses mean')
  .option(...JSON_FLAG)
  .action(async (spec: string, subject: string, options) =>
    exit(await (await import('./grade.ts')).grade(spec, subject, options)),
  );

program
  .command('check')
  .description('validate specs, and prove that each can pass and can fail')
  .argument('[specs...]', 'files or folders (default: all below this folder)')
  .option(...SITE_FLAG)
  .option(...JSON_FLAG)
  .action(async (paths: string[], options) => exit(await (await import('./check.ts')).check(paths, options)));

program
  .command('stats')
  .description('summarise a run and gate it')
  .argument('<run|csv>', "a run's folder or id, or a CSV with eval,trial,passed")
  .option('--baseline <other>', 'compare with an earlier run or CSV')
  .option('--compare <labels...>', 'compare two agents in this run')
  .option('--fail-on-regression', 'exit 1 if the comparison says worse')
  .option('--min-pass-rate <rate>', "the bar for every eval, in place of each spec's", numberIn(0, 1))
  .option(
    '--confidence <level>',
    'require that the bar is met with this confidence, such as 0.95',
    numberIn(0.51, 0.9999),
  )
  .option('--report-only', 'exit 0 for graded misses')
  .option(...JSON_FLAG)
  .action(async (input: string, options) => exit(await (await import('./stats.ts')).stats(input, options)));

program
  .command('serve')
  .description('start the viewer')
  .option('--port <port>', 'default: a free one', numberIn(0, 65_535, true))
  .option('--host <host>', 'default: 127.0.0.1')
  .option('--model <name>', 'the model that acts on goals and evals')
  .option('--agent <command>', 'a command to run as the agent')
  .option('--max-runs <count>', 'how many runs may go at once (default: 2)', numberIn(1, 64, true))
  .option(...SITE_FLAG)
  .action(async (options) => exit(await (await import('./serve.ts')).serve(options)));

// `proofrun observe … | head` closes the pipe early, which is no error.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

function report(error: unknown): void {
  if (error instanceof CommanderError && error.exitCode === 0) return;
  exit(2);
  const message = stripVTControlCharacters(messageOf(error));
  if (error instanceof HarnessError) console.error(`proofrun: ${message}`);
  else if (!(error instanceof CommanderError)) console.error(error);
  if (process.argv.includes('--json')) printJson({ version: 1, outcome: 'error', error: message });
}

// A spec's module may leave a timer or a database pool open, which would keep the command from ever ending.
void program
  .parseAsync()
  .catch(report)
  .then(() => process.stderr.write('', () => process.stdout.write('', () => process.exit())));
