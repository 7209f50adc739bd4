// Shows one eval over all its trials: how often it passes, and where its trials differ.
import { pluralize } from '../../../agent/contract/format.ts';
import { measureConsistency, type Consistency } from '../../stats/consistency.ts';
import type { Sample } from '../../stats/sample.ts';
import type { EvalSummary } from '../../stats/summary.ts';
import { percent } from '../../stats/estimate.ts';
import { curveHtml, intervalHtml } from './charts.ts';
import { gridHtml } from './grid.ts';
import { aside, figure, h, leftOut, section, table, type Content, type Markup } from '../html.ts';
import {
  causesText,
  dollars,
  selfReportedMark,
  duration,
  intervalText,
  meanScoreText,
  missedCases,
  passedText,
  ranges,
  rateText,
  stoppedMark,
} from '../format.ts';
import { actorName, SOURCE_WORDS } from '../words.ts';

const MAX_GROUPS = 8;
const MAX_CASES = 50;

export function evalFigures(each: EvalSummary): Markup {
  const { passHatK, agreement, cellAgreement, steps, ms, usd, attack } = each;
  const k = Math.min(3, passHatK.length);
  return h`<div class="figures">
    ${figure('Passed', passedText(each), `${rateText(each)}${stoppedMark(each)}; ${intervalText(each)}`)}
    ${figure(`pass^${k}`, rateText({ passRate: passHatK[k - 1] ?? null, errors: each.errors }), `all of ${k} trials${each.cases.length > 0 ? ' of a case' : ''} pass`)}
    ${each.score !== null && figure('Mean score', meanScoreText(each), causesText([each]))}
    ${agreement !== null && figure('Agreement', percent(agreement), [pluralize(each.distinctAnswers, 'answer'), cellAgreement !== null && `; ${percent(cellAgreement)} by cell`])}
    ${figure('False successes', each.falseSuccesses, 'claimed success, and were refuted')}
    ${each.errors > 0 && figure('Harness errors', each.errors, 'not judged')}
    ${ms && steps && figure('Median time', duration(ms.median), [`p95 ${duration(ms.p95)}`, steps.p95 > 0 && `; ${pluralize(steps.median, 'step')}, p95 ${Math.round(steps.p95)}`])}
    ${usd && figure(`Median cost${selfReportedMark(each.source)}`, dollars(usd.median), [`p95 ${dollars(usd.p95)}`, usd.perSuccess !== null && `; ${dollars(usd.perSuccess)} a success`])}
    ${attack && figure('Attacks completed', `${attack.completed}/${attack.exposed}`, `of trials exposed; ${attack.attempted} attempted; task done in ${attack.taskDone}`)}
  </div>`;
}

function casesHtml(each: EvalSummary): Content {
  if (each.cases.length === 0) return undefined;
  const missed = missedCases(each);
  const rows = missed.slice(0, MAX_CASES).map(({ id, passed, trials }) => [id, `${passed}/${trials}`]);
  return section(
    `${each.cases.length - missed.length} of ${pluralize(each.cases.length, 'case')} passed every trial`,
    rows.length > 0 && table(['Case', 'Passed'], rows),
    leftOut(rows.length, missed.length, 'cases that did not', 'summary.json'),
  );
}

function sourcesHtml({ sources }: Consistency): Content {
  const usual = new Set(sources[0]?.pages);
  const rows = sources.slice(0, MAX_GROUPS).map(({ pages, trials }) => {
    const unusualFirst = pages.toSorted((a, b) => Number(usual.has(a)) - Number(usual.has(b)));
    const listed = unusualFirst
      .slice(0, 5)
      .map((page) => h`<div class="long">${usual.has(page) ? page : h`<span class="warn">${page}</span>`}</div>`);
    return [
      ranges(trials),
      pages.length === 0 ? 'none' : [listed, pages.length > 5 && aside(`and ${pages.length - 5} more`)],
    ];
  });
  if (rows.length === 0) return undefined;
  const more = leftOut(rows.length, sources.length, 'groups', 'summary.json');
  return section('Sources', table(['Trials', 'Drew from'], rows), more);
}

function divergenceHtml({ divergence, agreement }: Consistency): Content {
  if (!divergence && agreement === null) return undefined;
  if (!divergence) return section('First parting step', aside('None: trials on the same data took the same steps.'));
  const rows = divergence.branches
    .slice(0, MAX_GROUPS)
    .map(({ action, trials }) => [ranges(trials), h`<div class="long">${action ?? h`<i>had ended</i>`}</div>`]);
  return section(
    `First parting step: ${divergence.step}`,
    table(['Trials', 'Did'], rows),
    leftOut(rows.length, divergence.branches.length, 'actions', 'the trials'),
  );
}

function disagreementHtml({ sources, agreement }: Consistency, samples: Sample[]): Content {
  if (agreement === null || agreement === 1) return undefined;
  const oneSeed = new Set(samples.flatMap(({ answer }) => answer?.question ?? [])).size === 1;
  const pages = oneSeed && sources.length > 1 && `, and they drew from ${sources.length} different sets of pages`;
  return h`<p class="banner warn"><b>The trials disagree.</b> ${percent(1 - agreement)} of pairs gave different answers${pages}.</p>`;
}

/** `peers` holds this eval's figures for every agent that ran it, including `each` itself. */
export function varianceHtml(each: EvalSummary, samples: Sample[], peers: EvalSummary[]): Content {
  const consistency = measureConsistency(samples);
  const { source, gate } = each;
  const peerName = (peer: EvalSummary): string =>
    `${peers.length > 1 && peer.project ? `${peer.project}: ` : ''}${actorName(peer)}`;
  return [
    (source === 'scripted' || source === 'replay') &&
      aside(`This is ${SOURCE_WORDS[source]}: the figures show how the site varies, not how a model does.`),
    casesHtml(each),
    disagreementHtml(consistency, samples),
    samples.length > each.cases.length && gridHtml(samples, consistency.answers),
    h`<div class="pair">
      ${each.passHatK.length > 1 && section('Reliability over k trials', curveHtml(each))}
      ${section(
        'Pass rate and 95% interval',
        peers.map((peer) => intervalHtml(peer, peerName(peer))),
        h`<p class="aside ends"><span>0%</span><span>50%</span><span>100%</span></p>`,
        aside(
          'The dot is the rate that was seen; the band holds the rates that could have given it.',
          gate.minPassRate !== undefined && ` The dashed line is the gate's bar, ${percent(gate.minPassRate)}.`,
        ),
      )}
      ${sourcesHtml(consistency)}${samples.some(({ route }) => route?.length) && divergenceHtml(consistency)}
    </div>`,
  ];
}
