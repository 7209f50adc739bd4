// `proofrun stats`: summarises a saved run or a CSV of trials, compares it, and gates on it.
import { readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { HarnessError } from '../../agent/contract/errors.ts';
import { readManifest } from '../report/manifest.ts';
import { summaryText, verdictLine } from '../report/summary.ts';
import { oneLine } from '../report/terminal.ts';
import { requiredSource, switchedOn } from '../run/settings.ts';
import { findRun, isTrial, readTrial, runDir } from '../run/store.ts';
import { compare, regressed, type Comparison, type Side } from '../stats/compare.ts';
import { readOutcomes } from '../stats/outcomes.ts';
import { isGraded, sampler, type Sample } from '../stats/sample.ts';
import { isComplete, summarise, type SummaryOptions } from '../stats/summary.ts';
import { printJson } from './output.ts';

interface StatsOptions {
  baseline?: string;
  compare?: string[];
  json?: boolean;
  minPassRate?: number;
  confidence?: number;
  reportOnly?: boolean;
  failOnRegression?: boolean;
}

type Run = Side & Pick<SummaryOptions, 'plan' | 'problems'>;

/** One record at a time, so that a long run is never held whole. */
function readFolder(name: string, dir: string): Run {
  const sampleOf = sampler();
  if (isTrial(dir)) return { name, samples: [{ ...sampleOf(readTrial(dir)), planned: 1 }] };
  const manifest = readManifest(dir);
  const ignored = new Set(manifest?.ignored);
  const folders = readdirSync(dir).filter((folder) => !ignored.has(folder) && isTrial(join(dir, folder)));
  if (!manifest && folders.length === 0)
    throw new HarnessError(`${dir} holds no saved trials. Runs are folders in ${runDir('')}.`);
  const samples = [...folders.map((folder) => sampleOf(readTrial(join(dir, folder)))), ...(manifest?.unrecorded ?? [])];
  return { name, samples, plan: manifest?.plan, problems: manifest?.problems };
}

async function read(input: string): Promise<Run> {
  const path = findRun(input);
  if (!path) throw new HarnessError(`There is no saved run or CSV at ${input}. Runs are folders in ${runDir('')}.`);
  return statSync(path).isDirectory() ? readFolder(input, path) : { name: input, samples: await readOutcomes(path) };
}

function sideOf({ name, samples }: Run, label: string): Side {
  const ways = [(each: Sample) => each.agent, (each: Sample) => each.project, (each: Sample) => each.source];
  const chosen = ways.map((way) => samples.filter((each) => way(each) === label)).find(({ length }) => length > 0);
  if (chosen) return { name: label, samples: chosen };
  const known = new Set(samples.flatMap(({ agent, project }) => (project ? [agent, project] : [agent])));
  throw new HarnessError(
    `${basename(name)} has no agent or project "${label}". It has ${oneLine([...known].join(', '))}.`,
  );
}

async function comparisonOf(run: Run, options: StatsOptions): Promise<Comparison | undefined> {
  const baseline = options.baseline === undefined ? undefined : await read(options.baseline);
  if (!options.compare) return baseline && compare(baseline, run);
  const [from, to, third] = options.compare;
  if (from === undefined || to === undefined || third !== undefined)
    throw new HarnessError('--compare takes two labels: from, then to.');
  if (from === to && !baseline)
    throw new HarnessError('--compare takes two different labels, unless there is a --baseline.');
  return compare(sideOf(baseline ?? run, from), sideOf(run, to));
}

export async function stats(input: string, options: StatsOptions): Promise<0 | 1 | 2> {
  const { minPassRate, confidence, failOnRegression } = options;
  if (failOnRegression && options.baseline === undefined && !options.compare)
    throw new HarnessError('--fail-on-regression needs something to compare with: --baseline or --compare.');
  const reportOnly = options.reportOnly ?? switchedOn('PROOFRUN_REPORT_ONLY');
  const run = await read(input);
  const require = requiredSource();
  const stranger = run.samples.find((each) => require && isGraded(each) && each.source !== require);
  if (stranger)
    throw new HarnessError(
      `PROOFRUN_REQUIRE is ${require}, but ${input} has ${stranger.source} trials of ${stranger.id}.`,
    );
  const summary = summarise(run.samples, { ...run, gate: { minPassRate, confidence } });
  const complete = isComplete(summary);
  summary.comparison = await comparisonOf(run, options);
  const worse = failOnRegression && summary.comparison && regressed(summary.comparison);
  if (worse)
    Object.assign(summary, { verdict: 'fail', problems: [...summary.problems, 'The comparison shows a regression.'] });

  if (options.json) printJson(summary);
  else console.log(`${summaryText(summary)}\n\n${verdictLine(summary, reportOnly)}`);
  if (summary.evals.some(({ errors }) => errors > 0) || run.samples.length === 0) return 2;
  // Report-only mode excuses misses, but not a regression that the user asked to fail on.
  return complete && !worse && (reportOnly || summary.verdict === 'pass') ? 0 : 1;
}
