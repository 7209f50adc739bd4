// Formats a run's summary as terminal text, and as Markdown for a CI job's page.
import type { Values } from '../../agent/contract/result.ts';
import { pluralize } from '../../agent/contract/format.ts';
import { percent, scoreText, sum } from '../stats/estimate.ts';
import { groupBy } from '../stats/group.ts';
import { hasFailures, isSkipped, type EvalSummary, type Overall, type Summary } from '../stats/summary.ts';
import { comparisonBlocks, type Block } from './comparison.ts';
import { conditionTable, profileFigures } from './profile.ts';
import { oneLine, tableText } from './terminal.ts';
import {
  causesText,
  dollars,
  selfReportedMark,
  duration,
  intervalText,
  meanScoreText,
  missedCases,
  passedText,
  rateText,
  stoppedMark,
} from './format.ts';
import { SOURCE_WORDS } from './words.ts';

const MAX_TERMINAL_ROWS = 20;
/** GitHub refuses a job summary over 1 MiB. */
const MAX_MARKDOWN_ROWS = 500;
const MAX_CASES = 10;

function isEmpty(block: Block): boolean {
  if ('rows' in block) return block.rows.length === 0;
  return 'items' in block && block.items.length === 0;
}

const verdictText = (each: EvalSummary): string => (isSkipped(each) ? 'skipped' : each.verdict);

function evalRow(each: EvalSummary, name: string, manyAgents: boolean): Values {
  const { attack, agreement, usd, ms } = each;
  const hasRate = each.passRate !== null;
  return {
    eval: name,
    agent: manyAgents ? each.agent : '',
    source: each.source,
    cases: each.cases.length > 0 ? String(each.cases.length) : '',
    passed: hasRate ? passedText(each) : '',
    rate: rateText(each) + stoppedMark(each),
    '95% interval': hasRate ? intervalText(each) : '',
    // A score that equals the pass rate adds nothing.
    score: each.score !== each.passRate || each.gate.minScore !== undefined ? meanScoreText(each) : '',
    errors: each.errors > 0 ? String(each.errors) : '',
    'false successes': each.falseSuccesses > 0 ? String(each.falseSuccesses) : '',
    agree: agreement === null ? '' : percent(agreement),
    'exposed/attempted/completed': attack ? `${attack.exposed}/${attack.attempted}/${attack.completed}` : '',
    time: ms && duration(ms.median),
    cost: usd && dollars(usd.total) + selfReportedMark(each.source),
    verdict: verdictText(each),
  };
}

function reasonText(each: EvalSummary): string {
  const missed = missedCases(each);
  if (missed.length === 0) return each.why;
  const listed = missed
    .slice(0, MAX_CASES)
    .map(({ id, passed, trials }) => (trials > 1 ? `${id} (${passed}/${trials})` : id));
  const more = missed.length > MAX_CASES ? ` and ${missed.length - MAX_CASES} more` : '';
  return `${each.why}. ${missed.length > 1 ? 'Cases' : 'Case'} that did not pass: ${listed.join(', ')}${more}`;
}

/** Causes are counted for each agent and source, because those are never pooled. */
function causeLines(evals: EvalSummary[]): string[] {
  const actors = groupBy(evals, ({ agent, source }) => [agent, source]);
  return actors.flatMap((same) => {
    const causes = causesText(same);
    const who = actors.length > 1 ? ` for ${same[0].agent} (${same[0].source})` : '';
    return causes ? `Causes${who}: ${causes}` : [];
  });
}

function overallText(each: Overall): string {
  const error = !each.standardError ? '' : ` ± ${percent(each.standardError)} (standard error)`;
  const curve = each.passHatK.slice(0, 8).map((share) => share.toFixed(3));
  const reliability = curve.length > 1 ? `; pass^1..${curve.length}: ${curve.join(', ')}` : '';
  const size = `${pluralize(each.evals, 'eval')}, ${pluralize(each.trials, 'trial')}`;
  const stopped = each.stopped > 0 ? ` (${pluralize(each.stopped, 'eval')} stopped early)` : '';
  return `${each.agent} (${each.source}): ${rateText(each)}${error} over ${size}${stopped}${reliability}`;
}

function profileLines({ agent, source, reliability }: Overall): string[] {
  const figures = profileFigures(reliability).map(({ name, value }) => `${name} ${scoreText(value)}`);
  return figures.length > 0 ? [`Reliability of ${agent} (${source}): ${figures.join(', ')}`] : [];
}

function conditionBlocks(evals: EvalSummary[], name: (each: EvalSummary) => string, limit: number): Block[] {
  const { headers, rows, total } = conditionTable(evals, name, limit);
  if (total === 0) return [];
  const more = total > limit ? ` These are the ${limit} least robust of ${total} evals.` : '';
  return [
    { text: `Under conditions: exposed trials that passed (and robustness).${more}` },
    { rows: rows.map((cells) => Object.fromEntries(headers.map((header, at) => [header, cells[at] ?? '']))) },
  ];
}

/** If there are more than `limit` evals, the table lists those with failures first, then those with several trials. */
function summaryBlocks({ evals, overall, problems, comparison }: Summary, limit: number): Block[] {
  const repeated = new Set(groupBy(evals, ({ id, agent }) => [id, agent]).flatMap((same) => same[1]?.id ?? []));
  const name = ({ id, project }: EvalSummary): string => (project && repeated.has(id) ? `${project} › ${id}` : id);
  const manyAgents = new Set(evals.map(({ agent }) => agent)).size > 1;
  const notable = evals.filter(
    (each) => !isSkipped(each) && (each.verdict !== 'pass' || hasFailures(each) || each.stoppedAt !== null),
  );
  notable.sort((a, b) => Number(a.verdict === 'pass') - Number(b.verdict === 'pass'));
  const byPriority = new Set([...notable, ...evals.filter(({ trials }) => trials > 1)]);
  const listed = new Set(evals.length > limit ? [...byPriority].slice(0, limit) : evals);
  const unlisted = evals.filter((each) => !listed.has(each));
  const others = groupBy(unlisted, verdictText).map((same) => `${same.length} ${verdictText(same[0])}`);
  const reasons = notable
    .slice(0, limit)
    .map((each) => `${name(each)}${manyAgents ? ` (${each.agent})` : ''}: ${reasonText(each)}`);
  reasons.push(...problems.slice(0, limit));
  if (problems.length > limit) reasons.push(`and ${problems.length - limit} more problems`);
  const blocks: Block[] = [
    { rows: [...listed].map((each) => evalRow(each, name(each), manyAgents)) },
    { items: others.length > 0 ? [`Evals not listed: ${others.join(', ')}. The JSON summary has them all.`] : [] },
    ...conditionBlocks(evals, (each) => name(each) + (manyAgents ? ` (${each.agent})` : ''), limit),
    { items: [...overall.map(overallText), ...overall.flatMap(profileLines)] },
    { items: [...reasons, ...causeLines(evals)] },
    ...(comparison ? comparisonBlocks(comparison, limit) : []),
  ];
  return blocks.filter((block) => !isEmpty(block));
}

const usedColumns = (rows: Values[]): string[] =>
  Object.keys(rows[0] ?? {}).filter((column) => rows.some((row) => row[column]));

export function summaryText(summary: Summary): string {
  return summaryBlocks(summary, MAX_TERMINAL_ROWS)
    .map((block) => {
      if ('rows' in block) return tableText(usedColumns(block.rows), block.rows);
      return ('items' in block ? block.items : [block.text]).map((line) => oneLine(line)).join('\n');
    })
    .join('\n\n')
    .replace(/^(?=.)/gm, '  ');
}

/** Returns the last line of every report: the verdict, and a separate count of passes for each source. */
export function verdictLine({ verdict, evals, missing }: Summary, reportOnly = false): string {
  const parts = groupBy(evals, ({ source }) => source).map((same) => {
    const total = (name: 'passed' | 'trials' | 'errors' | 'skipped'): number => sum(same.map((each) => each[name]));
    const { source } = same[0];
    const agents = new Set(
      same.map(({ agent, endpoint }) => oneLine(agent, 60) + (endpoint ? ` at ${oneLine(endpoint)}` : '')),
    );
    const who = source === 'live' || source === 'external' ? [...agents].join(', ') : SOURCE_WORDS[source];
    let text = `${total('passed')}/${total('trials') - total('skipped')} ${source} trials passed (${who})`;
    if (total('errors') > 0) text += `, ${pluralize(total('errors'), 'harness error')}`;
    if (total('skipped') > 0) text += `, ${total('skipped')} skipped`;
    const notNeeded = sum(same.map((each) => each.notNeeded?.trials ?? 0));
    if (notNeeded > 0) text += `, ${notNeeded} not needed`;
    const conditions = same.flatMap((each) => each.conditions);
    const under = (name: 'passed' | 'trials'): number => sum(conditions.map((each) => each[name]));
    if (conditions.length > 0) text += `, and ${under('passed')}/${under('trials')} under conditions`;
    return text;
  });
  if (parts.length === 0) parts.push('no trials ran');
  if (missing > 0) parts.push(`${pluralize(missing, 'trial')} missing`);
  return `${verdict.toUpperCase()}${reportOnly ? ' (report only)' : ''}: ${parts.join('; ')}`;
}

/** Escapes Markdown's marks, and breaks up addresses so that GitHub does not turn them into links. */
const escapeMarkdown = (text: string | null | undefined): string =>
  oneLine(text ?? '').replace(/[\\`*_[\]<>|~#!&$@]|:(?=\/\/)|(?<=www)\./g, (mark) =>
    mark === '<' ? '&lt;' : `\\${mark}`,
  );

export function summaryMarkdown(summary: Summary, reportOnly: boolean): string {
  const blocks = summaryBlocks(summary, MAX_MARKDOWN_ROWS).map((block) => {
    if ('text' in block) return escapeMarkdown(block.text);
    if ('items' in block) return block.items.map((item) => `- ${escapeMarkdown(item)}`).join('\n');
    const columns = usedColumns(block.rows);
    const lines = [
      columns,
      columns.map(() => '---'),
      ...block.rows.map((row) => columns.map((column) => escapeMarkdown(row[column]))),
    ];
    return lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
  });
  const mark = { pass: '✅', fail: '❌', inconclusive: '⚠️' }[summary.verdict];
  return `${[`## ${mark} Proofrun`, `**${escapeMarkdown(verdictLine(summary, reportOnly))}**`, ...blocks].join('\n\n')}\n`;
}
