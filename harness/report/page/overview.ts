// The report's first screen: the verdict and its reasons, who acted, and each eval's figures.
import { pluralize } from '../../../agent/contract/format.ts';
import { sum } from '../../stats/estimate.ts';
import { groupBy } from '../../stats/group.ts';
import { hasFailures, isSkipped, type EvalSummary, type Summary } from '../../stats/summary.ts';
import { conditionText, dollars, intervalText, meanScoreText, passedText, rateText } from '../format.ts';
import { selfReportedMark, stoppedMark } from '../format.ts';
import { aside, badge, figure, h, leftOut, section, table, VERDICT_TONES, type Content, type Markup } from '../html.ts';
import { profileChart } from '../profile.ts';
import { actorName, OUTCOME_WORDS, SOURCE_WORDS } from '../words.ts';
import { historyChart, intervalTrack } from './charts.ts';
import { evalLink, firstToSee, trialLink, type Entry, type EvalEntry } from './entry.ts';
import { attacksHtml, failuresHtml, falseSuccessesHtml } from './failures.ts';
import { rateOf, type Rate } from './history.ts';

const MAX_EVALS = 200;
const MAX_REASONS = 8;
const HEADLINES = { pass: 'The run passed', fail: 'The run failed', inconclusive: 'The run is inconclusive' };

export interface Overview {
  summary: Summary;
  run: string;
  evals: EvalEntry[];
  /** The full text of the problems that belong to no test. */
  errors: string[];
  reportOnly: boolean;
  earlierRates: (each: EvalSummary) => Rate[];
  /** Sentences that say what the report leaves out. */
  omissions: string[];
}

function verdictHtml({ summary, evals, errors, reportOnly }: Overview): Markup {
  const { verdict, problems, missing } = summary;
  const gated = evals.filter(({ figures }) => !isSkipped(figures));
  const red = gated.filter(({ figures }) => figures.verdict !== 'pass');
  const reasons = [...problems, ...red.map((each) => [evalLink(each), `: ${each.figures.why}`])];
  const counts = `${gated.length - red.length} of ${pluralize(gated.length, 'eval')} passed the gate.`;
  return h`<div class="verdict ${VERDICT_TONES[verdict]}"><h1>${HEADLINES[verdict]}${reportOnly && ' (report only)'}</h1>
    <p>${gated.length > 0 ? counts : 'No trial was judged.'}${missing > 0 && ` ${pluralize(missing, 'trial')} missing.`}</p>
    ${reasons.slice(0, MAX_REASONS).map((reason) => h`<p class="reason">${reason}</p>`)}
    ${reasons.length > MAX_REASONS && h`<p class="reason">and ${reasons.length - MAX_REASONS} more</p>`}</div>
    ${errors.slice(0, MAX_REASONS).map((error) => error.includes('\n') && h`<pre>${error}</pre>`)}`;
}

function costFigure(entries: Entry[], source: string): Markup {
  const costs = entries.flatMap(({ sample }) => (sample.usd === undefined ? [] : [sample.usd]));
  if (costs.length === 0) return figure('Cost', source === 'external' ? 'not reported' : 'none');
  const total = costs.includes(null) ? null : sum(costs.map((usd) => usd ?? 0));
  return figure(
    `Cost${selfReportedMark(source)}`,
    dollars(total),
    total !== null && `${dollars(total / costs.length)} a trial`,
  );
}

/** Each agent and source has its own figures, because those are never pooled. */
function actorHtml(evals: [EvalEntry, ...EvalEntry[]]): Markup {
  const { agent, source, endpoint } = evals[0].figures;
  const entries = evals.flatMap((each) => each.entries);
  const count = (holds: (entry: Entry) => unknown): number => entries.filter(holds).length;
  const ended = (outcome: string): number => count(({ sample }) => sample.outcome === outcome);
  const others = (['fail', 'error', 'skipped'] as const).flatMap((outcome) =>
    ended(outcome) > 0 ? `${ended(outcome)} ${OUTCOME_WORDS[outcome]}` : [],
  );
  const underConditions = count(({ sample }) => sample.condition);
  if (underConditions > 0) others.push(`${underConditions} ran under conditions`);
  const name = actorName({ agent, source, endpoint });
  const ran = entries.length - ended('skipped');
  if (ran === 0) return aside(`${pluralize(entries.length, 'trial')} meant for ${name}: all skipped, so nobody acted.`);
  return h`<div class="figures">
    ${figure('Who acted', name, SOURCE_WORDS[source])}
    ${figure('Trials passed', `${ended('pass')} of ${ran}`, others.join(', '))}
    ${figure(
      'False successes',
      count(({ sample }) => sample.falseSuccess),
      'claimed success, and were refuted',
    )}
    ${costFigure(entries, source)}</div>`;
}

function evalsHtml({ evals, run, earlierRates }: Overview): Content {
  const rank = ({ figures }: EvalEntry): number =>
    Number(figures.verdict === 'pass') + Number(!hasFailures(figures)) + 3 * Number(isSkipped(figures));
  const shown = evals.toSorted((a, b) => rank(a) - rank(b)).slice(0, MAX_EVALS);
  const rows = shown.map((each) => {
    const { figures } = each;
    if (isSkipped(figures))
      return [[evalLink(each), aside(each.entries[0]?.line)], badge('skipped', 'quiet'), '', '', '', '', ''];
    return [
      evalLink(each),
      badge(figures.verdict, VERDICT_TONES[figures.verdict]),
      [
        h`<span class="short"><b>${rateText(figures)}</b> ${passedText(figures)}</span>${stoppedMark(figures)}`,
        figures.conditions.length > 0 && aside('in the baseline'),
      ],
      [intervalTrack(figures), aside(intervalText(figures))],
      meanScoreText(figures),
      figures.usd ? dollars(figures.usd.total) + selfReportedMark(figures.source) : '–',
      historyChart([...earlierRates(figures), rateOf(figures, run)]),
    ];
  });
  return (
    rows.length > 0 &&
    section(
      'Evals',
      table(['Eval', 'Gate', 'Passed', '95% interval', 'Score', 'Cost', 'Rate over runs'], rows),
      leftOut(rows.length, evals.length, 'evals, those with failures first', 'summary.json'),
    )
  );
}

function conditionsHtml(evals: EvalEntry[]): Content {
  const tested = evals.filter(({ figures }) => figures.conditions.length > 0);
  const names = [...new Set(tested.flatMap(({ figures }) => figures.conditions.map(({ name }) => name)))];
  const rows = tested.slice(0, MAX_EVALS).map((each) => {
    const cell = (condition: string | undefined, text: string): Content => {
      const entry = firstToSee(each.entries.filter(({ sample }) => sample.condition === condition));
      return entry && trialLink(entry, text);
    };
    const texts = new Map(each.figures.conditions.map((condition) => [condition.name, conditionText(condition)]));
    const cells = names.map((name) => cell(name, texts.get(name) ?? 'skipped'));
    return [evalLink(each), cell(undefined, passedText(each.figures)), ...cells];
  });
  return (
    rows.length > 0 &&
    section(
      'Evals by condition',
      table(['Eval', 'baseline', ...names], rows),
      aside("Each cell has the exposed trials that passed, and that rate as a share of the baseline's."),
      leftOut(rows.length, tested.length, 'evals', 'summary.json'),
    )
  );
}

function changesHtml({ evals, run, earlierRates }: Overview): Content {
  const compared = evals.flatMap((each) => {
    const before = earlierRates(each.figures).at(-1);
    if (!before || each.figures.passRate === null) return [];
    return { each, before, change: each.figures.passRate - before.passed / before.trials };
  });
  const title = 'Since the last run';
  if (compared.length === 0)
    return section(title, aside('The history has no earlier run of these evals by this agent.'));
  const moved = compared.filter(({ change }) => change !== 0).sort((a, b) => a.change - b.change);
  const rows = moved
    .slice(0, MAX_EVALS)
    .map(({ each, before, change }) => [
      evalLink(each),
      `${before.passed}/${before.trials} → ${passedText(each.figures)}`,
      badge(`${change > 0 ? '+' : ''}${(change * 100).toFixed(1)} points`, change > 0 ? 'good' : 'bad'),
      before.run,
    ]);
  const command = h`<code>npx proofrun stats ${run} --baseline ${moved[0]?.before.run}</code>`;
  return section(
    title,
    rows.length > 0 && table(['Eval', 'Passed', 'Change', 'Last run'], rows),
    aside(
      `The rate is unchanged in ${compared.length - moved.length} of ${pluralize(compared.length, 'eval')} that ran before.`,
    ),
    rows.length > 0 && aside('A change may be chance. To test it: ', command),
    leftOut(rows.length, moved.length, 'changes', 'that test'),
  );
}

export function overviewHtml(overview: Overview): Content {
  const { summary, evals, omissions } = overview;
  const kept = evals.flatMap(({ entries }) => entries).filter((entry) => entry.kept).length;
  return [
    verdictHtml(overview),
    kept > 0 &&
      h`<p class="banner info"><b>This run was resumed.</b> It kept ${pluralize(kept, 'trial')} from an earlier start, which did not run again.</p>`,
    groupBy(evals, ({ figures }) => [figures.agent, figures.source]).map(actorHtml),
    omissions.length > 0 &&
      aside('To open quickly, this report leaves out ', omissions.join(', and '), ". All are in the run's folder."),
    failuresHtml(evals),
    evalsHtml(overview),
    attacksHtml(evals),
    conditionsHtml(evals),
    h`<div class="pair">${falseSuccessesHtml(evals)}${changesHtml(overview)}${summary.overall.map(profileChart)}</div>`,
  ];
}
