// `npm run test:widgets`: drives real widget libraries with scripted playbooks, and compares with their own state.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Command, InvalidArgumentError, Option } from 'commander';
import { controlTrials } from '../tests/widgets/controls.mjs';
import { generate, PAIRS, trialIds } from '../tests/widgets/generate.mjs';
import { bundle, install } from '../tests/widgets/install.mjs';
import { writePlan } from '../tests/widgets/plan.mjs';
import { serve } from '../tests/widgets/site.mjs';
import { wholeNumber } from './options.mjs';
import { root } from './setup.mjs';

function pairsNamed(text) {
  const pairs = PAIRS.filter(({ library, kind, name }) => [library, kind, name].includes(text));
  if (pairs.length === 0) throw new InvalidArgumentError(`There are: ${PAIRS.map(({ name }) => name).join(', ')}.`);
  return pairs;
}

function trialId(text) {
  const [, pair] = /^([^/]+\/[^/]+)\/\d+\/\d+$/.exec(text) ?? [];
  if (!pair) throw new InvalidArgumentError('Give an id as the report prints it, such as antd/select/1/7.');
  pairsNamed(pair);
  return text;
}

const options = new Command('npm run test:widgets --')
  .option('--trials <count>', 'how many trials to run', wholeNumber, 520)
  .option('--seed <number>', 'another seed gives other pages and tasks', wholeNumber, 1)
  .option('--only <names>', 'libraries, kinds or both, such as antd,grid,mui/select', (list) =>
    list.split(',').flatMap(pairsNamed),
  )
  .option('--workers <count>', 'how many browsers run trials at once', wholeNumber, 1)
  .addOption(
    new Option('--rerun <id>', 'run one trial, and keep its page, playbook, record and pictures')
      .argParser(trialId)
      .conflicts(['trials', 'seed', 'only']),
  )
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .parse()
  .opts();

const isRerun = options.rerun !== undefined;
const ids = isRerun ? [options.rerun] : trialIds(options.only ?? PAIRS, options.seed, options.trials);
const trials = ids.map(generate);
const controls = isRerun ? [] : controlTrials();
const served = [...trials, ...controls];

install();
await bundle([...new Set(served.map(({ library }) => library))]);
const site = await serve(served);

// A model or an agent that the environment names would act in place of the playbooks.
const inherited = Object.entries(process.env).filter(([name]) => !/^PROOFRUN_(?!BROWSER$)/.test(name));
const env = { ...Object.fromEntries(inherited), ...writePlan({ trials, controls, isRerun, baseURL: site.url }) };
const args = ['node_modules/@playwright/test/cli.js', 'test', '-c', 'tests/widgets', `--workers=${options.workers}`];
const [code] = await once(spawn(process.execPath, args, { cwd: root, env, stdio: 'inherit' }), 'exit');
process.exit(code ?? 1);
