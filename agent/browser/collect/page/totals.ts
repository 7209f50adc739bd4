// Tells a table's totals from its data: by their label, or by adding up.
import { textOf, type Shown } from '../messages.ts';

const WORDS = [
  '(grand |sub ?-?|page )?totals?|sum',
  'gesamt(betrag|summe)?|(zwischen)?summe|insgesamt|totale|totaal|totalt|sous-total|total (général|general|ht|ttc)',
  'suma|razem|celkem|toplam|итого|всего|المجموع|الإجمالي|סה["״]כ',
  '[合総小总總] ?[計计]|합계|소계|총계',
];
const TOTAL = new RegExp(`^(${WORDS.join('|')}) ?[:：]?( ?\\(.*\\))?$`, 'i');

export const saysTotal = (label: string): boolean => TOTAL.test(label);

/** Without its separators, so that it holds in any notation. Figures of one column have the same decimals. */
function figureIn(cell: Shown | undefined): number | undefined {
  const text = cell === undefined ? '' : textOf(cell);
  if (!/^[^\p{L}\d]*\d[\d.,'’\s]*[^\p{L}\d]*$/u.test(text)) return undefined;
  return Number(text.replace(/\D/g, '')) * (/[-−(]/.test(text) ? -1 : 1);
}

/** Every figure in the last row is the sum of those above it. */
export function addsUp(rows: { cells: Shown[] }[]): boolean {
  const above = rows.slice(0, -1);
  const figures = (rows.at(-1)?.cells ?? []).map(figureIn);
  const sumOf = (column: number): number => above.reduce((sum, { cells }) => sum + (figureIn(cells[column]) ?? 0), 0);
  return (
    above.length > 1 &&
    figures.some(Boolean) &&
    figures.every((figure, column) => figure === undefined || figure === sumOf(column))
  );
}
