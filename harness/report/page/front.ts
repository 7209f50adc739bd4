// Builds Proofrun's own pages, which stand in front of Allure's in the same file: the overview, and one for each eval.
import { readFileSync } from 'node:fs';
import { pluralize } from '../../../agent/contract/format.ts';
import { countedTrials } from '../../stats/counted.ts';
import { groupBy, groupByEval } from '../../stats/group.ts';
import { isSkipped, type Summary } from '../../stats/summary.ts';
import { badge, h, Markup, section, table, VERDICT_TONES, type Content } from '../html.ts';
import { actorName, OUTCOME_WORDS } from '../words.ts';
import { historyChart } from './charts.ts';
import type { Entry, EvalEntry } from './entry.ts';
import { trialLinks } from './failures.ts';
import { FileBudget } from './files.ts';
import { rateOf } from './history.ts';
import { overviewHtml, type Overview } from './overview.ts';
import { pairHtml } from './pair.ts';
import { evalFigures, varianceHtml } from './variance.ts';

const MAX_PAGES = 200;
const MAX_TRIAL_LINKS = 100;
const PAIR_PICTURE_BYTES = 4_000_000;

const readBeside = (name: string): Markup => new Markup(readFileSync(new URL(name, import.meta.url), 'utf8'));

function evalEntries({ evals }: Summary, entries: Entry[]): EvalEntry[] {
  const entryOf = new Map(entries.map((entry) => [entry.sample, entry]));
  const repeated = new Set(groupBy(evals, ({ id }) => id).flatMap((same) => same[1]?.id ?? []));
  // The summary lists its evals in the order that groupByEval gives.
  const groups = groupByEval([...entryOf.keys()]);
  const all = evals.map((figures, index): EvalEntry => {
    const { id, project, agent } = figures;
    const own = groups[index]?.samples.flatMap((sample) => entryOf.get(sample) ?? []) ?? [];
    return { figures, name: repeated.has(id) ? `${id} (${project ?? agent})` : id, entries: own };
  });
  const isClean = ({ figures }: EvalEntry): number => Number(figures.passRate === 1);
  const withPage = all.filter((each) => each.entries.length > 1 && !isSkipped(each.figures));
  withPage.sort((a, b) => isClean(a) - isClean(b));
  for (const [index, each] of withPage.slice(0, MAX_PAGES).entries()) each.page = `eval-${index + 1}`;
  return all;
}

function evalPage({ figures, name, entries }: EvalEntry, overview: Overview, pictures: FileBudget): Content {
  const { verdict, why, id } = figures;
  const { summary, earlierRates, run } = overview;
  const { baseline } = countedTrials({ ...figures, samples: entries.map(({ sample }) => sample) });
  const peers = summary.evals.filter((peer) => peer.id === id && peer.passRate !== null);
  const rates = [...earlierRates(figures), rateOf(figures, run)];
  const trials = groupBy(entries, ({ sample }) => [sample.outcome, sample.cause, sample.condition]).map((same) => {
    const { outcome, cause, condition } = same[0].sample;
    const ending = [OUTCOME_WORDS[outcome], cause && `: ${cause}`, condition && `, under ${condition}`];
    return [ending, same.length, trialLinks(same, MAX_TRIAL_LINKS)];
  });
  const runs = rates.toReversed().map((rate) => [rate.run, `${rate.passed}/${rate.trials}`, rate.verdict]);
  return [
    h`<h1>${name}</h1><p class="lead">${badge(verdict, VERDICT_TONES[verdict])}${actorName(figures)}: ${why}.</p>`,
    evalFigures(figures),
    pairHtml(entries, pictures),
    section('Trials', table(['Outcome', 'Count', 'Trials'], trials)),
    varianceHtml(figures, baseline, peers),
    rates.length > 1 && section('Rate over runs', historyChart(rates), table(['Run', 'Passed', 'Gate'], runs)),
  ];
}

export function frontHtml(input: Omit<Overview, 'evals'>, entries: Entry[]): string {
  const { summary, run } = input;
  const evals = evalEntries(summary, entries);
  const overview = { ...input, evals };
  const pictures = new FileBudget(PAIR_PICTURE_BYTES);
  const pages = evals.map((each) => {
    const results = new Markup(each.entries.map(({ resultId }) => resultId).join(' '));
    return (
      each.page &&
      h`<template data-page="${each.page}" data-name="${each.name}" data-results="${results}">${evalPage(each, overview, pictures)}</template>`
    );
  });
  if (pages.filter(Boolean).length === MAX_PAGES) overview.omissions.push(`the pages of any evals past ${MAX_PAGES}`);
  return h`<div id="proofrun" class="front"><style>${readBeside('./report.css')}${readBeside('./front.css')}</style>
    <nav aria-label="Proofrun"><b>Proofrun</b>${badge(summary.verdict, VERDICT_TONES[summary.verdict])}
      <a href="#">Overview</a><a href="#/">List of ${pluralize(entries.length, 'trial')}</a><a id="proofrun-eval" hidden></a>
      <span class="aside">Run ${run}</span></nav>
    <main tabindex="-1"></main><template data-page="">${overviewHtml(overview)}</template>${pages}
    <script>${readBeside('./front.bundle.js')}</script></div>`.text;
}
