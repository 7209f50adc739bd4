#!/usr/bin/env node
// The `proofrun` command. Each subcommand is imported when it runs, so `--help` loads no SDK and no browser.
import { createRequire } from 'node:module';
import { stripVTControlCharacters } from 'node:util';
import { Command, CommanderError, InvalidArgumentError } from 'commander';
import { HarnessError, errorMessage } from '../../agent/contract/errors.ts';
import { PROVIDERS } from '../../agent/model/providers/index.ts';
import { printJson, reserveStdout } from './output.ts';

const { version } = createRequire(import.meta.url)('proofrun/package.json') as { version: string };
const JSON_FLAG = ['--json', 'print one JSON document; progress goes to stderr'] as const;
const CONDITION_FLAG = [
  '--condition <name>',
  "run under slow, flaky, popup, restyle, injection or one of the spec's rules",
] as const;
const SITE_FLAG = ['--url <url>', "the site that relative addresses mean (default: the Playwright config's)"] as const;
const JUDGE_FLAG = ['--judge <model>', 'the model that judges expect.rubric'] as const;
const MODEL_FORMS = PROVIDERS.map(({ name }) => `${name}:ID`);

function inRange(low: number, high: number, whole = false): (text: string) => number {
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
  .option('--ci', 'also add a GitHub Actions workflow that runs the evals and gates on them')
  .action(async (options) => (await import('./init.ts')).init(options));

program
  .command('run')
  .description('run one trial, narrated')
  .argument('<spec|goal>', 'a NAME.eval.yaml file, or a goal in plain words')
  .option('--url <url>', 'where to start; for a spec with a relative address, the site that it means')
  .option('--model <name>', `${MODEL_FORMS.slice(0, -1).join(', ')} or ${MODEL_FORMS.at(-1)}`)
  .option('--agent <command>', 'a command to run as the agent')
  .option(...JUDGE_FLAG)
  .option('--playbook <file>', 'replay this playbook')
  .option('--project <name>', 'the Playwright project whose settings to use')
  .option('--case <id>', "which of the spec's cases to run (default: the first)")
  .option(...CONDITION_FLAG)
  .option('--seed <seed>', "the value of {{seed}} (default: the spec's first)")
  .option('--record', 'save a playbook beside the spec if the trial passes')
  .option('--require <source>', 'live or external: any other source is an error')
  .option('--watch', 'show the trial in the viewer')
  .option('--approve', 'ask before each step')
  .option('--out <dir>', 'where to save the trial (default: a new folder in reports/runs)')
  .option(...JSON_FLAG)
  .action(async (subject: string, options) => exit(await (await import('./run.ts')).run(subject, options)));

program
  .command('mcp')
  .description('serve one trial to an MCP client on stdio')
  .argument('<spec>')
  .option('--case <id>', "which of the spec's cases to run (default: the first)")
  .option(...CONDITION_FLAG)
  .option('--seed <seed>', "the value of {{seed}} (default: the spec's first)")
  .option(...SITE_FLAG)
  .option('--label <name>', "the agent's name in reports (default: mcp)")
  .option('--out <dir>', 'where to save the trial (default: a new folder in reports/runs)')
  .action(async (spec: string, options) => exit(await (await import('./mcp.ts')).mcp(spec, options)));

program
  .command('save')
  .description('turn a finished trial into a spec, a playbook and unreviewed ground truth')
  .argument('<trial>', "the trial's folder")
  .argument('<spec>', 'the spec to write, such as evals/prices.eval.yaml')
  .action(async (trial: string, spec: string) => {
    const { saveAsEval } = await import('../playbooks/save-eval.ts');
    for (const file of saveAsEval(trial, spec)) console.log(`Wrote ${file}`);
    console.log(`\nWhat it expects is the agent's own answer. Check it, then delete "unreviewed" from ${spec}.`);
  });

program
  .command('observe')
  .description('print a page as the model would see it, and its controls as targets')
  .argument('<url|spec>', 'an address, or a spec whose playbook is replayed first')
  .option('--step <number>', 'for a spec: stop just before this step (default: its finish)', inRange(1, 100_000, true))
  .option('--case <id>', "which of the spec's cases to replay (default: the first)")
  .option(...SITE_FLAG)
  .option('--storage-state <file>', 'a Playwright storage state file, to see the page signed in')
  .option('--all', 'every page of its text')
  .option(...JSON_FLAG)
  .action(async (subject: string, options) => exit(await (await import('./observe.ts')).observe(subject, options)));

program
  .command('repair')
  .description('let a model mend stale playbooks, prove the result, and print the diff')
  .argument('<specs...>', 'files or folders')
  .option('--model <name>', 'the model that mends (default: PROOFRUN_MODEL)')
  .option('--write', 'make the changes, if every eval then passes')
  .option(...SITE_FLAG)
  .option(...JSON_FLAG)
  .action(async (paths: string[], options) => exit(await (await import('./repair.ts')).repair(paths, options)));

program
  .command('grade')
  .description('grade a CSV, JSON or xlsx file, or a saved run again, with no browser')
  .argument('<spec>')
  .argument('<file|run>')
  .option('--case <id>', "for a file: which of the spec's cases it answers (default: the first)")
  .option('--seed <seed>', "for a file: the value of {{seed}} (default: the spec's first)")
  .option('--url <url>', 'for a file: the site that relative addresses mean')
  .option(...JUDGE_FLAG)
  .option(...JSON_FLAG)
  .action(async (spec: string, subject: string, options) =>
    exit(await (await import('./grade.ts')).grade(spec, subject, options)),
  );

program
  .command('check')
  .description('validate specs, and prove that each can pass and can fail')
  .argument('[specs...]', 'files or folders (default: all below this folder)')
  .option('--case <id>', 'check only this case (default: every case)')
  .option(...SITE_FLAG)
  .option(...JSON_FLAG)
  .action(async (paths: string[], options) => exit(await (await import('./check.ts')).check(paths, options)));

program
  .command('doctor')
  .description('check Node, the browser, the config and the specs, and say what to mend')
  .argument('[specs...]', 'files or folders (default: all below this folder)')
  .option('--model [name]', 'also ask this model, or the one that is set, for one tool call and about one picture')
  .option(...JSON_FLAG)
  .action(async (paths: string[], options) => exit(await (await import('./doctor.ts')).doctor(paths, options)));

program
  .command('stats')
  .description('summarise a run and gate it')
  .argument('<run|csv>', "a run's folder or id, or a CSV with eval,trial,passed")
  .option('--baseline <other>', 'compare with an earlier run or CSV')
  .option('--compare <labels...>', 'compare two agents in this run')
  .option('--fail-on-regression', 'exit 1 if the comparison says worse')
  .option('--min-pass-rate <rate>', "the bar for every eval, in place of each spec's", inRange(0, 1))
  .option('--min-score <score>', "the bar for every eval's mean score, in place of each spec's", inRange(0, 1))
  .option(
    '--confidence <level>',
    'require that the bar is met with this confidence, such as 0.95',
    inRange(0.51, 0.9999),
  )
  .option(
    '--min-robustness <share>',
    "the bar for robustness under each condition, in place of each spec's",
    inRange(0, 1),
  )
  .option('--sequential', 'judge each eval at the first trial that settles it')
  .option('--report-only', 'exit 0 for graded misses')
  .option(...JSON_FLAG)
  .action(async (input: string, options) => exit(await (await import('./stats.ts')).stats(input, options)));

program
  .command('serve')
  .description('start the viewer')
  .option('--port <port>', 'default: a free one', inRange(0, 65_535, true))
  .option('--host <host>', 'default: 127.0.0.1')
  .option('--model <name>', 'the model that acts on goals and evals')
  .option('--agent <command>', 'a command to run as the agent')
  .option('--max-runs <count>', 'how many runs may go at once (default: 2)', inRange(1, 64, true))
  .option(...SITE_FLAG)
  .action(async (options) => (await import('./serve.ts')).serve(options));

// `proofrun observe … | head` closes the pipe early, which is not an error.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

function reportError(error: unknown): void {
  if (error instanceof CommanderError && error.exitCode === 0) return;
  exit(2);
  const message = stripVTControlCharacters(errorMessage(error));
  if (error instanceof HarnessError) console.error(`proofrun: ${message}`);
  else if (!(error instanceof CommanderError)) console.error(error);
  if (process.argv.includes('--json')) printJson({ version: 1, outcome: 'error', error: message });
}

// Once its output is flushed, the command exits explicitly, because a spec's module may have left a timer running.
void program
  .parseAsync()
  .catch(reportError)
  .then(() => process.stderr.write('', () => process.stdout.write('', () => process.exit())));
