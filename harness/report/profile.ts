// Shows the reliability profile as a picture, and the evals under conditions as a table.
import { pluralize } from '../../agent/contract/format.ts';
import { scoreText } from '../stats/estimate.ts';
import type { Reliability } from '../stats/reliability.ts';
import type { EvalSummary, Overall } from '../stats/summary.ts';
import { conditionText, passedText, stoppedMark } from './format.ts';
import { aside, h, section, type Content } from './html.ts';

const FIGURES: { key: keyof Reliability; name: string; isError?: boolean }[] = [
  { key: 'outcome', name: 'outcome consistency' },
  { key: 'trajectory', name: 'trajectory consistency' },
  { key: 'resource', name: 'resource consistency' },
  { key: 'robustness', name: 'robustness' },
  { key: 'brier', name: 'Brier score', isError: true },
  { key: 'calibrationError', name: 'calibration error', isError: true },
  { key: 'auroc', name: 'AUROC' },
];

/** The figures that are known, with their names for people. */
export function profileFigures(reliability: Reliability): { name: string; value: number; isError?: boolean }[] {
  return FIGURES.flatMap(({ key, ...figure }) => {
    const value = reliability[key];
    return value === null ? [] : { ...figure, value };
  });
}

/** One row for each eval that ran under conditions, least robust first, and one column for each condition. */
export function conditionTable(evals: EvalSummary[], name: (each: EvalSummary) => string, limit: number) {
  const weakest = ({ conditions }: EvalSummary): number =>
    conditions.reduce((least, { robustness }) => Math.min(least, robustness ?? 0), 1);
  const tested = evals.filter(({ conditions }) => conditions.length > 0).sort((a, b) => weakest(a) - weakest(b));
  const shown = tested.slice(0, limit);
  const names = [...new Set(shown.flatMap(({ conditions }) => conditions.map((each) => each.name)))];
  const rows = shown.map((each) => {
    const texts = new Map(each.conditions.map((condition) => [condition.name, conditionText(condition)]));
    return [name(each), passedText(each) + stoppedMark(each), ...names.map((condition) => texts.get(condition) ?? '')];
  });
  return { headers: ['eval', 'baseline', ...names], rows, total: tested.length };
}

export function profileChart({ agent, source, evals, reliability }: Overall): Content {
  const bars = profileFigures(reliability).map(
    ({ name, value, isError }) =>
      h`<div class="ends"><b>${name}</b><span class="short">${scoreText(value)}${isError && ', lower is better'}</span></div>
      <div class="track"><span class="range" style="left:0;width:${(isError ? 1 - value : value) * 100}%"></span></div>`,
  );
  const title = `Reliability of ${agent} (${source}) over ${pluralize(evals, 'eval')}`;
  return bars.length > 0 && section(title, bars, aside('A longer bar is better. Unknown figures are left out.'));
}
