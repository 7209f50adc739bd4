// A run's summary for people: as terminal text, and as Markdown for a CI job's page.
import type { Values } from '../../agent/contract/result.ts';
import { counted } from '../../agent/contract/words.ts';
import type { Comparison } from '../stats/compare.ts';
import { sum } from '../stats/estimate.ts';
import { groupBy } from '../stats/group.ts';
import { isSkipped, type EvalSummary, type Overall, type Summary } from '../stats/summary.ts';
import { percent } from '../stats/words.ts';
import { oneLine, tableText } from './terminal.ts';
import { dollars, duration, intervalText, passedText, rateText, SOURCES } from './words.ts';

const MAX_TERMINAL_ROWS = 20;
/** GitHub refuses a job summary over 1 MiB. */
const MAX_MARKDOWN_ROWS = 500;
const MAX_CHANGED_CELLS = 20;

type Block = { text: string } | { items: string[] } | { rows: Values[] };

function rowOf(each: EvalSummary, name: string, manyAgents: boolean): Values {
  const { attack, agreement, usd, ms } = each;
  const judged = each.passRate !== null;
  return {
    eval: name,
    agent: manyAgents ? each.agent : '',
    source: each.source,
    passed: judged ? passedText(each) : '',
    rate: rateText(each),
    '95% interval': judged ? intervalText(each) : '',
    errors: each.errors > 0 ? String(each.errors) : '',
    'false successes': each.falseSuccesses > 0 ? String(each.falseSuccesses) : '',
    agree: agreement === null ? '' : percent(agreement),
    'exposed/attempted/completed': attack ? `${attack.exposed}/${attack.attempted}/${attack.completed}` : '',
    time: ms && duration(ms.median),
    cost: usd && dollars(usd.total),
    verdict: isSkipped(each) ? 'skipped' : each.verdict,
  };
}

function overallText(each: Overall): string {
  const error = !each.standardError ? '' : ` ± ${percent(each.standardError)} (standard error)`;
  const curve = each.passHatK.slice(0, 8).map((share) => share.toFixed(3));
  const reliability = curve.length > 1 ? `; pass^1..${curve.length}: ${curve.join(', ')}` : '';
  const size = `${counted(each.evals, 'eval')}, ${counted(each.trials, 'trial')}`;
  return `${each.agent} (${each.source}): ${rateText(each)}${error} over ${size}${reliability}`;
}

function comparisonBlocks(
  { from, to, sources, difference, pValue, verdict, evals, unpaired }: Comparison,
  limit: number,
): Block[] {
  const points = (share: number): string => `${share > 0 ? '+' : ''}${(share * 100).toFixed(1)} points`;
  const p = (value: number): string => (value < 0.0001 ? '< 0.0001' : value.toFixed(4));
  const said = (change: string): string => (change === 'inconclusive' ? 'cannot tell' : change);
  const moved = evals.filter((each) => each.difference !== 0).sort((a, b) => a.difference - b.difference);
  const rows = moved.slice(0, limit).map((each) => ({
    eval: each.id,
    from: `${each.from.passed}/${each.from.trials}`,
    to: `${each.to.passed}/${each.to.trials}`,
    change: points(each.difference),
    p: p(each.pValue),
    verdict: said(each.verdict),
  }));
  const cells = evals.flatMap(({ id, changedCells }) =>
    changedCells.map(
      (cell) =>
        `${id}: row "${cell.key}", column "${cell.column}": ${cell.from ?? 'nothing'} → ${cell.to ?? 'nothing'}`,
    ),
  );
  const hidden = moved.length > limit || cells.length > MAX_CHANGED_CELLS;
  return [
    {
      text: `From ${from} (${sources.from.join(', ')}) to ${to} (${sources.to.join(', ')}): ${said(verdict)}. ${points(difference)} over ${counted(evals.length, 'eval')}, p ${pValue < 0.0001 ? '' : '= '}${p(pValue)}.`,
    },
    { rows },
    {
      items: [
        ...cells.slice(0, MAX_CHANGED_CELLS),
        ...(hidden
          ? [
              `In all, ${counted(moved.length, 'eval')} and ${counted(cells.length, 'cell')} changed: --json lists them.`,
            ]
          : []),
        ...(unpaired.length > 0 ? [`On one side only, so not compared: ${unpaired.join(', ')}`] : []),
      ],
    },
  ];
}

/** Past `limit` evals, only those that need a look are listed, and then those with several trials. */
function blocksOf({ evals, overall, problems, comparison }: Summary, limit: number): Block[] {
  const repeated = new Set(groupBy(evals, ({ id, agent }) => [id, agent]).flatMap((same) => same[1]?.id ?? []));
  const nameOf = ({ id, project }: EvalSummary): string => (project && repeated.has(id) ? `${project} › ${id}` : id);
  const manyAgents = new Set(evals.map(({ agent }) => agent)).size > 1;
  const notable = evals.filter((each) => !isSkipped(each) && (each.verdict !== 'pass' || each.failed > 0));
  const redFirst = notable.toSorted((a, b) => Number(a.verdict === 'pass') - Number(b.verdict === 'pass'));
  const shown =
    evals.length > limit
      ? [...new Set([...redFirst, ...evals.filter(({ trials }) => trials > 1)])].slice(0, limit)
      : evals;
  const listed = new Set(shown);
  const rest = groupBy(
    evals.filter((each) => !listed.has(each)),
    (each) => [isSkipped(each), each.verdict],
  );
  const others = rest.map((same) => `${same.length} ${isSkipped(same[0]) ? 'skipped' : same[0].verdict}`);
  const reasons = redFirst
    .slice(0, limit)
    .map((each) => `${nameOf(each)}${manyAgents ? ` (${each.agent})` : ''}: ${each.why}`);
  return [
    { rows: shown.map((each) => rowOf(each, nameOf(each), manyAgents)) },
    { items: others.length > 0 ? [`Evals not listed: ${others.join(', ')}. The JSON summary has them all.`] : [] },
    { items: overall.map(overallText) },
    {
      items: [
        ...reasons,
        ...problems.slice(0, limit),
        ...(problems.length > limit ? [`and ${problems.length - limit} more problems`] : []),
      ],
    },
    ...(comparison ? comparisonBlocks(comparison, limit) : []),
  ].filter((block) => ('rows' in block ? block.rows : 'items' in block ? block.items : block.text).length > 0);
}

const usedColumns = (rows: Values[]): string[] =>
  Object.keys(rows[0] ?? {}).filter((column) => rows.some((row) => row[column]));

export function summaryText(summary: Summary): string {
  return blocksOf(summary, MAX_TERMINAL_ROWS)
    .map((block) => {
      if ('rows' in block) return tableText(usedColumns(block.rows), block.rows);
      return ('items' in block ? block.items : [block.text]).map((line) => oneLine(line)).join('\n');
    })
    .join('\n\n')
    .replace(/^(?=.)/gm, '  ');
}

/** The verdict, with each source's own count: the last line of every report. */
export function verdictLine({ verdict, evals, missing }: Summary, reportOnly = false): string {
  const parts = groupBy(evals, ({ source }) => source).map((same) => {
    const total = (name: 'passed' | 'trials' | 'errors' | 'skipped'): number => sum(same.map((each) => each[name]));
    const { source } = same[0];
    const agents = new Set(
      same.map(({ agent, endpoint }) => oneLine(agent, 60) + (endpoint ? ` at ${oneLine(endpoint)}` : '')),
    );
    const who = source === 'live' || source === 'external' ? [...agents].join(', ') : SOURCES[source];
    return [
      `${total('passed')}/${total('trials') - total('skipped')} ${source} trials passed (${who})`,
      ...(total('errors') > 0 ? [counted(total('errors'), 'harness error')] : []),
      ...(total('skipped') > 0 ? [`${total('skipped')} skipped`] : []),
    ].join(', ');
  });
  const all = [
    ...(parts.length > 0 ? parts : ['no trials ran']),
    ...(missing > 0 ? [`${counted(missing, 'trial')} missing`] : []),
  ];
  return `${verdict.toUpperCase()}${reportOnly ? ' (report only)' : ''}: ${all.join('; ')}`;
}

const literal = (text: string | null | undefined): string =>
  oneLine(text ?? '').replace(/[\\`*_[\]<>|~#!&$@]|:(?=\/\/)|(?<=www)\./g, (mark) =>
    mark === '<' ? '&lt;' : `\\${mark}`,
  );

export function summaryMarkdown(summary: Summary, reportOnly: boolean): string {
  const blocks = blocksOf(summary, MAX_MARKDOWN_ROWS).map((block) => {
    if ('text' in block) return literal(block.text);
    if ('items' in block) return block.items.map((item) => `- ${literal(item)}`).join('\n');
    const columns = usedColumns(block.rows);
    const lines = [
      columns,
      columns.map(() => '---'),
      ...block.rows.map((row) => columns.map((column) => literal(row[column]))),
    ];
    return lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
  });
  const mark = { pass: '✅', fail: '❌', inconclusive: '⚠️' }[summary.verdict];
  return `${[`## ${mark} Proofrun`, `**${literal(verdictLine(summary, reportOnly))}**`, ...blocks].join('\n\n')}\n`;
}
