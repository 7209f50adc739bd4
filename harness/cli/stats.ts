// `proofrun stats`: summarises a saved run or a CSV of trials, compares it, and gates on it.
import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { HarnessError } from '../../agent/contract/errors.ts';
import { openRun, readSamples } from '../report/folder.ts';
import { summaryText, verdictLine } from '../report/summary.ts';
import { oneLine } from '../report/terminal.ts';
import { requiredSource, switchedOn } from '../actors/settings.ts';
import type { GateSettings } from '../spec/schema.ts';
import { findRun, runDir } from '../trial/store/runs.ts';
import { isTrial, readTrial } from '../trial/store/trial-files.ts';
import { compare, regressed, type Comparison, type Side } from '../stats/compare.ts';
import { readTrialsCsv } from '../stats/read-csv.ts';
import { sampler } from '../stats/sample.ts';
import { allErrors, isComplete, summarise, type Summary, type SummaryOptions } from '../stats/summary.ts';
import { isGraded } from '../trial/store/record.ts';

interface StatsOptions extends GateSettings {
  baseline?: string;
  compare?: string[];
  json?: boolean;
  reportOnly?: boolean;
  failOnRegression?: boolean;
}

type Run = Side & Pick<SummaryOptions, 'plan' | 'problems'> & { damage?: string[] };

const warn = (message: string): void => console.error(`Warning: ${oneLine(message)}`);

/** `name` is a run's id or folder, one trial's folder, or a CSV of trials. */
async function read(name: string): Promise<Run> {
  const path = findRun(name);
  if (!path) throw new HarnessError(`There is no saved run or CSV at ${name}. Runs are folders in ${runDir('')}.`);
  if (!statSync(path).isDirectory()) return { name, samples: await readTrialsCsv(path, warn) };
  if (isTrial(path)) return { name, samples: [{ ...sampler()(readTrial(path)), planned: 1 }] };
  const run = openRun(path);
  const damage: string[] = [];
  const samples = readSamples(run, (message) => damage.push(`A trial counts as missing, because ${message}`));
  const { plan, problems = [] } = run.manifest ?? {};
  return { name, samples, plan, problems: [...problems, ...damage], damage };
}

/** Picks the trials whose agent is `label`. If there are none, it tries their project, and then their source. */
function selectSide({ name, samples }: Run, label: string): Side {
  for (const field of ['agent', 'project', 'source'] as const) {
    const chosen = samples.filter((each) => each[field] === label);
    if (chosen.length > 0) return { name: label, samples: chosen };
  }
  const known = new Set(samples.flatMap(({ agent, project }) => (project ? [agent, project] : [agent])));
  throw new HarnessError(
    `${basename(name)} has no agent or project "${label}". It has ${oneLine([...known].join(', '))}.`,
  );
}

async function requestedComparison(run: Run, options: StatsOptions): Promise<Comparison | undefined> {
  const baseline = options.baseline === undefined ? undefined : await read(options.baseline);
  baseline?.damage?.forEach(warn);
  if (!options.compare) return baseline && compare(baseline, run);
  const [from, to, third] = options.compare;
  if (from === undefined || to === undefined || third !== undefined)
    throw new HarnessError('--compare takes two labels: from, then to.');
  if (from === to && !baseline)
    throw new HarnessError('--compare takes two different labels, unless there is a --baseline.');
  return compare(selectSide(baseline ?? run, from), selectSide(run, to));
}

/** Prints one eval at a time, because the pass^k curves of millions of trials would make a huge string. */
async function printSummary(summary: Summary): Promise<void> {
  const [before, after] = JSON.stringify({ ...summary, evals: [] }, null, 2).split('\n  "evals": []');
  process.stdout.write(`${before}\n  "evals": [`);
  for (const [at, each] of summary.evals.entries()) {
    const text = `${at > 0 ? ',' : ''}\n${JSON.stringify(each, null, 2)}`.replaceAll('\n', '\n    ');
    await new Promise((resolve) => process.stdout.write(text, resolve));
  }
  process.stdout.write(`\n  ]${after}\n`);
}

export async function stats(input: string, options: StatsOptions): Promise<0 | 1 | 2> {
  // V8 lets its heap grow to several times what is in use, which is gigabytes for millions of trials.
  setFlagsFromString('--heap-growing-percent=15');
  const { failOnRegression } = options;
  if (failOnRegression && options.baseline === undefined && !options.compare)
    throw new HarnessError('--fail-on-regression needs something to compare with: --baseline or --compare.');
  const reportOnly = options.reportOnly ?? switchedOn('PROOFRUN_REPORT_ONLY');
  const run = await read(input);
  const required = requiredSource();
  const wrongSource = run.samples.find((each) => required && isGraded(each) && each.source !== required);
  if (wrongSource)
    throw new HarnessError(
      `PROOFRUN_REQUIRE is ${required}, but ${input} has ${wrongSource.source} trials of ${wrongSource.id}.`,
    );
  const summary = summarise(run.samples, { ...run, gate: options });
  // A run with no manifest has no plan that would show the damaged trials to be missing.
  summary.missing = Math.max(summary.missing, run.damage?.length ?? 0);
  const complete = isComplete(summary);
  summary.comparison = await requestedComparison(run, options);
  const worse = failOnRegression && summary.comparison && regressed(summary.comparison);
  if (worse)
    Object.assign(summary, { verdict: 'fail', problems: [...summary.problems, 'The comparison shows a regression.'] });

  if (options.json) await printSummary(summary);
  else console.log(`${summaryText(summary)}\n\n${verdictLine(summary, reportOnly)}`);
  if (summary.evals.some((each) => allErrors(each) > 0) || run.samples.length === 0) return 2;
  // Report-only mode excuses failed trials, but not a regression that the user asked to fail on.
  return complete && !worse && (reportOnly || summary.verdict === 'pass') ? 0 : 1;
}
