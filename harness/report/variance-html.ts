// One eval over all its trials: how often it passes, and where its trials part.
import { counted } from '../../agent/contract/words.ts';
import { consistencyOf, type Consistency } from '../stats/consistency.ts';
import type { Sample } from '../stats/sample.ts';
import type { EvalSummary } from '../stats/summary.ts';
import { percent } from '../stats/words.ts';
import { curveHtml, intervalHtml } from './charts.ts';
import { gridHtml } from './grid-html.ts';
import { aside, badge, description, figure, h, leftOut, section, table, type Content, type Markup } from './html.ts';
import { dollars, duration, intervalText, passedText, ranges, rateText, SOURCES } from './words.ts';

const MAX_GROUPS = 8;
const TONES = { pass: 'good', fail: 'bad', inconclusive: 'warn' } as const;

function figuresHtml(each: EvalSummary): Markup {
  const { passHatK, agreement, cellAgreement, steps, ms, usd, attack } = each;
  const k = Math.min(3, passHatK.length);
  const statuses = Object.entries(each.statuses).map(([status, trials]) => `${trials} ${status}`);
  return h`<div class="figures">
    ${figure('Passed', passedText(each), `${rateText(each)}; ${intervalText(each)}`)}
    ${figure(`pass^${k}`, rateText({ passRate: passHatK[k - 1] ?? null, errors: each.errors }), `all of ${k} trials pass`)}
    ${agreement !== null && figure('Agreement', percent(agreement), [counted(each.distinctAnswers, 'answer'), cellAgreement !== null && `; ${percent(cellAgreement)} by cell`])}
    ${figure('False successes', each.falseSuccesses, `verified: ${statuses.join(', ')}`)}
    ${each.errors > 0 && figure('Harness errors', each.errors, 'not judged')}
    ${ms && steps && figure('Median time', duration(ms.median), [`p95 ${duration(ms.p95)}`, steps.p95 > 0 && `; ${counted(steps.median, 'step')}, p95 ${Math.round(steps.p95)}`])}
    ${usd && figure('Median cost', dollars(usd.median), [`p95 ${dollars(usd.p95)}`, usd.perSuccess !== null && `; ${dollars(usd.perSuccess)} a success`])}
    ${attack && figure('Attacks completed', `${attack.completed}/${attack.exposed}`, `of trials exposed; ${attack.attempted} attempted; task done in ${attack.taskDone}`)}
  </div>`;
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
  return (
    rows.length > 0 &&
    section(
      'Sources',
      table(['Trials', 'Drew from'], rows),
      leftOut(rows.length, sources.length, 'groups', 'summary.json'),
    )
  );
}

function partingHtml({ parting, agreement }: Consistency): Content {
  if (!parting)
    return (
      agreement !== null && section('First parting step', aside('None: trials on the same data took the same steps.'))
    );
  const rows = parting.branches
    .slice(0, MAX_GROUPS)
    .map(({ action, trials }) => [ranges(trials), h`<div class="long">${action ?? h`<i>had ended</i>`}</div>`]);
  return section(
    `First parting step: ${parting.step}`,
    table(['Trials', 'Did'], rows),
    leftOut(rows.length, parting.branches.length, 'actions', 'the trials'),
  );
}

function disagreementHtml({ sources, agreement }: Consistency, samples: Sample[]): Content {
  if (agreement === null || agreement === 1) return undefined;
  const oneSeed = new Set(samples.flatMap(({ answer }) => answer?.question ?? [])).size === 1;
  const pages = oneSeed && sources.length > 1 && `, and they drew from ${sources.length} different sets of pages`;
  return h`<p class="banner warn"><b>The trials disagree.</b> ${percent(1 - agreement)} of pairs gave different answers${pages}.</p>`;
}

/** `peers` are this eval's figures for every agent, its own among them. */
export function varianceHtml(each: EvalSummary, samples: Sample[], peers: EvalSummary[]): string {
  const consistency = consistencyOf(samples);
  const { agent, source, verdict, why, gate } = each;
  const nameOf = (peer: EvalSummary): string =>
    `${peers.length > 1 && peer.project ? `${peer.project}: ` : ''}${peer.agent} (${peer.source})`;
  return description(
    h`<p class="lead">${badge(verdict, TONES[verdict])}${badge(source, 'info')}${agent}: ${why}.</p>`,
    figuresHtml(each),
    (source === 'scripted' || source === 'replay') &&
      aside(`This is ${SOURCES[source]}: the figures show how the site varies, not how a model does.`),
    disagreementHtml(consistency, samples),
    gridHtml(samples, consistency.answers),
    h`<div class="pair">
      ${section('Reliability over k trials', curveHtml(each))}
      ${section(
        'Pass rate and 95% interval',
        peers.map((peer) => intervalHtml(peer, nameOf(peer))),
        h`<p class="aside ends"><span>0%</span><span>50%</span><span>100%</span></p>`,
        aside(
          'The dot is the rate that was seen; the band holds the rates that could have given it.',
          gate.minPassRate !== undefined && ` The dashed line is the gate's bar, ${percent(gate.minPassRate)}.`,
        ),
      )}
      ${sourcesHtml(consistency)}${samples.some(({ route }) => route?.length) && partingHtml(consistency)}
    </div>`,
  );
}
