// Formats a comparison as blocks, which the summary prints as terminal text or as Markdown.
import { pluralize } from '../../agent/contract/format.ts';
import type { Values } from '../../agent/contract/result.ts';
import type { Comparison } from '../stats/compare.ts';
import { percent, type Interval } from '../stats/estimate.ts';
import { dollars, duration } from './format.ts';

export type Block = { text: string } | { items: string[] } | { rows: Values[] };

const MAX_CHANGED_CELLS = 20;

const signed = (share: number): string => `${share > 0 ? '+' : ''}${(share * 100).toFixed(1)}`;
const points = (share: number): string => `${signed(share)} points`;
const range = ([low, high]: Interval): string => `${signed(low)} to ${signed(high)}`;
const p = (value: number): string => (value < 0.0001 ? '< 0.0001' : value.toFixed(4));
const pText = (value: number): string => `p ${value < 0.0001 ? '' : '= '}${p(value)}`;
const said = (change: string): string => (change === 'inconclusive' ? 'cannot tell' : change);

function sideBySide({ from, to }: Comparison['ms'], format: (value: number) => string): string {
  if (from === null && to === null) return '';
  return [from, to].map((value) => (value === null ? 'unknown' : format(value))).join(' → ');
}

function changeCells(each: Pick<Comparison, 'difference' | 'interval' | 'pValue' | 'verdict'>): Values {
  const { difference, interval, pValue, verdict } = each;
  return { change: points(difference), '95% interval': range(interval), p: p(pValue), verdict: said(verdict) };
}

function headlines(comparison: Comparison): string[] {
  const { from, to, sources, difference, interval, pValue, verdict, evals, fixedSuite, usd, ms } = comparison;
  const sides = `From ${from} (${sources.from.join(', ')}) to ${to} (${sources.to.join(', ')})`;
  const fixed = fixedSuite.verdict === 'inconclusive' ? 'cannot tell' : `${fixedSuite.verdict} on these tasks`;
  const lines = [
    `${sides}: ${fixed}. ${points(difference)} over ${pluralize(evals.length, 'eval')} (95% interval ${range(fixedSuite.interval)}), ${pText(fixedSuite.pValue)}.`,
  ];
  // With a single task, the two tests are the same.
  if (evals.length > 1 || (evals[0]?.cases ?? 1) > 1)
    lines.push(`On tasks like these: ${said(verdict)} (95% interval ${range(interval)}), ${pText(pValue)}.`);
  const time = sideBySide(ms, duration);
  const cost = sideBySide(usd, dollars);
  if (time) lines.push(`Mean time of a trial: ${time}`);
  const whose = [...sources.from, ...sources.to].includes('external') ? " (an external agent's is self-reported)" : '';
  if (cost) lines.push(`Mean cost of a trial: ${cost}${whose}`);
  if (comparison.sequential)
    lines.push('A side could stop early, so these figures are approximate. To be exact, run without sequential.');
  return lines;
}

export function comparisonBlocks(comparison: Comparison, limit: number): Block[] {
  const { evals, tags, unpaired } = comparison;
  const moved = evals.filter((each) => each.difference !== 0).sort((a, b) => a.difference - b.difference);
  const rows = moved.slice(0, limit).map((each) => ({
    eval: each.id,
    from: `${each.from.passed}/${each.from.trials}`,
    to: `${each.to.passed}/${each.to.trials}`,
    ...changeCells(each),
    time: sideBySide(each.ms, duration),
    cost: sideBySide(each.usd, dollars),
  }));
  const tagRows = tags
    .toSorted((a, b) => a.difference - b.difference)
    .slice(0, limit)
    .map((each) => ({
      tag: each.name,
      tasks: String(each.tasks),
      from: percent(each.from),
      to: percent(each.to),
      ...changeCells(each),
    }));
  const cells = evals.flatMap(({ id, changedCells }) =>
    changedCells.map(
      (cell) =>
        `${id}: ${cell.case ? `case ${cell.case}, ` : ''}row "${cell.key}", column "${cell.column}": ${cell.from ?? 'nothing'} → ${cell.to ?? 'nothing'}`,
    ),
  );
  const items = cells.slice(0, MAX_CHANGED_CELLS);
  if (moved.length > limit || cells.length > MAX_CHANGED_CELLS)
    items.push(
      `In all, ${pluralize(moved.length, 'eval')} and ${pluralize(cells.length, 'cell')} changed: --json lists them.`,
    );
  if (tags.length > limit) items.push(`In all, there are ${tags.length} tags: --json lists them.`);
  if (unpaired.length > 0) items.push(`On one side only, so not compared: ${unpaired.join(', ')}`);
  return [{ items: headlines(comparison) }, { rows }, { rows: tagRows }, { items }];
}
