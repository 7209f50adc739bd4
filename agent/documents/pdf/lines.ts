// Joins a page's characters into phrases and lines, and finds the rules between them.
import type { Glyph, Shape } from './drawing.ts';
import { UNREADABLE, type Line, type PdfPage, type Phrase, type Rule } from './model.ts';

/** These gaps are in ems. A wider one than WORD_GAP is a space or, where spaces are printed, the end of a phrase. */
const WORD_GAP = 0.2;
const PHRASE_GAP = 0.55;
const SAME_LINE = 0.3;
const THIN_RULE = 3;
const SUPERSCRIPTS = '⁰¹²³⁴⁵⁶⁷⁸⁹';
/** Right-to-left text is stored in the order in which it is painted, so reading it as it stands would reverse it. */
const NOT_READABLE = /^$|[\p{Cc}\p{Co}\p{Cs}\p{sc=Arabic}\p{sc=Hebrew}]/gu;
const LIGATURE = /[\ufb00-\ufb06\u2f00-\u2fd5]/g;
const ends = (a: number, b: number) => ({ from: Math.min(a, b), to: Math.max(a, b) });

type Letter = Omit<Phrase, 'struckOut'> & { font: string };
type Rules = Pick<PdfPage, 'horizontal' | 'vertical'>;

export function findRules(shapes: Shape[]): Rules {
  const rules: Rules = { horizontal: [], vertical: [] };
  for (const shape of shapes) {
    const colour = shape.colourAt([0, 0]);
    if (shape.isPicture || colour.slice(0, 3).every((value) => value > 252)) continue;
    for (const outline of shape.area.outlines)
      for (const [index, [x1, y1]] of outline.entries()) {
        const [x0, y0] = outline.at(index - 1)!;
        const [width, height] = [Math.abs(x1 - x0), Math.abs(y1 - y0)];
        if (height < 0.1 && width > THIN_RULE) rules.horizontal.push({ at: y0, ...ends(x0, x1) });
        if (width < 0.1 && height > THIN_RULE) rules.vertical.push({ at: x0, ...ends(y0, y1) });
      }
  }
  return rules;
}

function letterOf({ text, font, matrix: [a, , , d, left, y], width, colours }: Glyph): Letter {
  const size = Math.abs(d);
  const named = text.replace(/\s/g, ' ').replace(NOT_READABLE, UNREADABLE);
  const plain = named.replace(LIGATURE, (ligature) => ligature.normalize('NFKC'));
  const style = `${font} ${size.toFixed(1)} ${colours.join()}`;
  return { text: plain, left, right: left + width * a, y, size, font, style };
}

/** Moves small raised or lowered letters onto their line. A raised digit stays a superscript, and so joins no number. */
function levelScripts(letters: Letter[]): void {
  let base: Letter | undefined;
  let end = 0;
  for (const letter of letters) {
    const rise = base ? (base.y - letter.y) / base.size : 0;
    const follows = base && Math.abs(letter.left - end) < base.size * WORD_GAP;
    end = letter.right;
    if (base && follows && letter.size < base.size * 0.9 && Math.abs(rise) > 0.1 && Math.abs(rise) < 0.7) {
      if (rise > 0) letter.text = letter.text.replace(/\d/g, (digit) => SUPERSCRIPTS[Number(digit)]!);
      letter.y = base.y;
    } else base = letter;
  }
}

function phrasesOf(letters: Letter[], spacedFonts: Set<string>, rules: Rules): Phrase[] {
  const { y, size } = letters[0]!;
  const borders = rules.vertical.filter(({ from, to }) => from < y - size / 2 && to > y);
  const strikes = rules.horizontal.filter(({ at }) => at < y - size * 0.15 && at > y - size * 0.5);
  const phrases: Phrase[] = [];
  let last: Letter | undefined;
  let space = 0;
  for (const letter of letters.sort((a, b) => a.left - b.left)) {
    if (letter.text === ' ') {
      space = letter.right - letter.left;
      continue;
    }
    // Some producers make bold text by printing it twice.
    if (last?.text === letter.text && letter.left - last.left < (last.right - last.left) / 3) continue;
    const phrase = phrases.at(-1);
    const gap = phrase ? (letter.left - phrase.right) / letter.size : Infinity;
    const unspacedLimit = spacedFonts.has(letter.font) ? WORD_GAP : PHRASE_GAP;
    const limit = space > 0 ? space / letter.size + PHRASE_GAP : unspacedLimit;
    const isParted = ({ at }: Rule): boolean => !!phrase && at >= phrase.right - 0.5 && at <= letter.left + 0.5;
    // Accounting formats set the currency sign at the far left of the amount's cell.
    const followsSign = /^\p{Sc}$/u.test(phrase?.text ?? '') && /[\d(-]/.test(letter.text);
    if (!phrase || (gap > limit && !followsSign) || (gap > 0.1 && borders.some(isParted))) {
      const { font: _, ...start } = letter;
      phrases.push({ ...start, struckOut: false });
    } else {
      const isOverprinted = gap < -0.3 && letter.right > letter.left;
      const isSpaced = gap > WORD_GAP || (space > 0 && gap > 0.05);
      phrase.text += (isSpaced ? ' ' : '') + (isOverprinted ? UNREADABLE : letter.text);
      phrase.right = Math.max(phrase.right, letter.right);
    }
    phrases.at(-1)!.struckOut ||= strikes.some(({ from, to }) => from <= letter.left + 1 && to >= letter.right - 1);
    last = letter;
    space = 0;
  }
  return phrases;
}

const isUpright = ({ matrix: [a, b, , d] }: Glyph): boolean => a > 0 && d < 0 && Math.abs(b) < a * 0.01;

/** Joins the characters that are not upright, in the order in which they are painted. */
function turnedTexts(glyphs: Glyph[]): string[] {
  const texts: string[] = [];
  let end = [Infinity, Infinity];
  for (const glyph of glyphs) {
    const [a, b, , , x, y] = glyph.matrix;
    const follows = Math.hypot(x - end[0]!, y - end[1]!) < Math.hypot(a, b) * WORD_GAP;
    texts.push(`${follows ? texts.pop() : ''}${letterOf(glyph).text}`);
    end = [x + a * glyph.width, y + b * glyph.width];
  }
  return texts;
}

export function layOutText(glyphs: Glyph[], rules: Rules, page: number): Pick<PdfPage, 'lines' | 'turned'> {
  const letters = glyphs.filter(isUpright).map(letterOf);
  levelScripts(letters);
  const spacedFonts = new Set(letters.filter(({ text }) => text === ' ').map(({ font }) => font));
  const rows: Letter[][] = [];
  for (const letter of letters.sort((a, b) => a.y - b.y)) {
    const first = rows.at(-1)?.[0];
    if (first && letter.y - first.y < Math.min(first.size, letter.size) * SAME_LINE) rows.at(-1)!.push(letter);
    else rows.push([letter]);
  }
  const lines = rows.flatMap((row): Line[] => {
    const phrases = phrasesOf(row, spacedFonts, rules);
    return phrases[0] ? [{ page, y: phrases[0].y, size: phrases[0].size, phrases }] : [];
  });
  return { lines, turned: turnedTexts(glyphs.filter((glyph) => !isUpright(glyph))) };
}
