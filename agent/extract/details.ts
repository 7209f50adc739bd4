// What the page knows about a cell besides its text, and the doubts that this casts on the cell's value.
import type { Column } from '../contract/task.ts';
import { isNumeric } from '../values/index.ts';
import { quoted, type Refusal } from '../values/text.ts';

/** The text of a cell whose only content is a picture that cannot be read. */
export const ICON = '(icon)';

export interface CellDetails {
  /** The language that the page declares. It is given only if the text may depend on it. */
  lang?: string;
  /** Figures that the text joins with a space are on different lines, or in different elements. */
  split?: boolean;
  /** The icons beside a figure or in an empty cell. Icons that look the same have the same `look`. */
  icon?: { look: string; leads: boolean };
}

/** Returns a function that gives the reason, if there is one, why the cell at an index is more than its text. */
export function doubtFinder(texts: string[], details: (CellDetails | undefined)[], column: Column) {
  const numeric = isNumeric(column);
  const iconsAreUnit = [column.unit].flat().includes(ICON);
  const mayBeChange = column.type === 'money' || column.type === 'percent';
  let looks: Set<string | undefined> | undefined;

  /** An icon that every figure has is decoration, unless it stands where the sign of a gain or a loss would. */
  function mayBeSign(text: string, { leads }: NonNullable<CellDetails['icon']>): boolean {
    if (!numeric || iconsAreUnit || /^\D*[-−+(]/.test(text)) return false;
    looks ??= new Set(texts.flatMap((each, index) => (/\d/.test(each) ? [details[index]?.icon?.look] : [])));
    return looks.size > 1 || (leads && mayBeChange);
  }

  return (index: number): Refusal | undefined => {
    const text = texts[index] ?? '';
    const { split, icon } = details[index] ?? {};
    if (column.type !== 'url' && (text === ICON || (icon && !text)))
      return {
        invalid: 'the cell is a picture that does not state its value: read one of its attributes with `pattern`',
      };
    if (split && numeric)
      return { invalid: `${quoted(text)} is two figures that the page keeps apart: read one of them with \`pattern\`` };
    if (!icon || !mayBeSign(text, icon)) return undefined;
    const advice = `if it is only decoration, set the column's unit to "${ICON}"`;
    return { invalid: `${quoted(text)} has an icon that may be its sign: ${advice}`, option: 'unit' };
  };
}
