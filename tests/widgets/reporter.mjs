// Gathers the verdicts from Playwright, prints them, and sets the exit code.
import { relative } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { folderOf, readPlan } from './plan.mjs';
import { conclude, describe, table } from './report.mjs';

const MARKS = { right: '.', refused: 'r', wrong: 'W', error: 'E' };

function verdictOf({ annotations, error, status }) {
  if (status !== 'passed') return { verdict: 'error', message: stripVTControlCharacters(error?.message ?? status) };
  return JSON.parse(annotations.find(({ type }) => type === 'verdict').description);
}

function printTrial(result) {
  const { trial, record } = result;
  console.log(describe(result));
  console.log(`    Page and playbook: ${relative('.', folderOf(trial.id))}`);
  if (record) console.log(`    Record: ${relative('.', record)}`);
  console.log(`    npm run test:widgets -- --rerun ${trial.id}`);
}

export default class Reporter {
  #verdicts = new Map();

  printsToStdio() {
    return true;
  }

  onError({ message }) {
    console.error(message);
  }

  onTestEnd({ title }, result) {
    const found = verdictOf(result);
    this.#verdicts.set(title, found);
    if (!title.includes('/control/')) process.stdout.write(MARKS[found.verdict]);
  }

  #resultsOf(trials) {
    return trials
      .filter(({ id }) => this.#verdicts.has(id))
      .map((trial) => ({ trial, ...this.#verdicts.get(trial.id) }));
  }

  onEnd({ duration, status }) {
    const { trials, controls, isRerun } = readPlan();
    const results = this.#resultsOf(trials);
    console.log(`\n${results.length} of ${trials.length} scripted trials ran, in ${Math.round(duration / 1000)} s.\n`);
    if (results.length === 0) return { status: 'failed' };
    results.filter(({ verdict }) => isRerun || verdict !== 'right').forEach(printTrial);

    const missed = this.#resultsOf(controls).filter(({ verdict }) => verdict !== 'wrong');
    if (missed.length > 0) {
      console.log('\nThese playbooks are wrong on purpose and were not found so, which puts the figures in doubt:');
      console.log(missed.map(describe).join('\n'));
    }
    const { passed, text } = conclude(results);
    console.log(`\n${table(results)}\n\n${text}`);
    return { status: passed && missed.length === 0 ? status : 'failed' };
  }
}
