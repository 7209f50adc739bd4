// Finds the value that stands beside or under a label in a PDF.
import type { Line, PdfPage, Phrase } from '../../documents/pdf/model.ts';
import { wholeMatcher } from '../match.ts';
import { hasRuleBetween, isFigure, joinLines, LINE_SPACING, overlaps } from './header.ts';

export interface Labelled {
  text: string;
  phrases: Phrase[];
}

/** A value may stand this many ems under its label. */
const MAX_DROP = 2.8;
/** Phrases closer than this, in ems, may be words of one value. */
const NEAR = 0.55;
const COLON = /[:：]$/;
const LABEL_AND_VALUE = /^(.*?\p{L}[^:：]*?) ?(?::\s+|：\s*)(.+)$/u;

const isLabel = ({ text }: Phrase): boolean => COLON.test(text) || LABEL_AND_VALUE.test(text);
/** A sign or a unit, such as "CR" or "EUR", may be set apart from its figure. */
const isAffix = ({ text }: Phrase): boolean => /^(\p{Lu}{2,3}|[\p{Sc}%()\-−]+)$/u.test(text);
const valueOf = (phrases: Phrase[]): Labelled => ({ text: joinLines(phrases), phrases });

interface Spot {
  line: Line;
  phrase: Phrase;
}

function under(page: PdfPage, { phrase }: Spot, ems: number): Spot | undefined {
  for (const line of page.lines) {
    if (line.y <= phrase.y + phrase.size / 2 || line.y > phrase.y + Math.max(phrase.size, line.size) * ems) continue;
    const found = line.phrases.find((each) => overlaps(each, phrase));
    if (found) return { line, phrase: found };
  }
  return undefined;
}

/** Returns the phrase with the words that follow it closely. */
function withNearWords({ line, phrase }: Spot): Phrase[] {
  const words = [phrase];
  for (const next of line.phrases.slice(line.phrases.indexOf(phrase) + 1)) {
    if (next.left - words.at(-1)!.right > next.size * NEAR || isLabel(next)) break;
    words.push(next);
  }
  return words;
}

/** Returns the further lines of a value. `label` is given if it stands beside the value. */
function wrappedLines(page: PdfPage, start: Spot, label?: Phrase): Phrase[] {
  const next = under(page, start, LINE_SPACING);
  if (!next || isFigure(start.phrase) || isLabel(next.phrase)) return [];
  const { line, phrase } = next;
  const isAligned = Math.abs(phrase.left - start.phrase.left) < 1 || Math.abs(phrase.right - start.phrase.right) < 1;
  const hasOwnLabel = label && line.phrases.some((each) => each.left < phrase.left && each.right > label.left);
  const isApart = hasOwnLabel || hasRuleBetween(page, start.line, line, phrase);
  if (!isAligned || isApart || phrase.style !== start.phrase.style) return [];
  return [...withNearWords(next), ...wrappedLines(page, next, label)];
}

/** Ranks how surely a phrase is a value, and not another label. */
function likelihood(phrase: Phrase | undefined, label: Phrase): number {
  if (!phrase || isLabel(phrase)) return 0;
  if (isFigure(phrase)) return 3;
  return phrase.style !== label.style || /\d/.test(phrase.text) ? 2 : 1;
}

/** Returns the value under a label, unless the label heads a whole column of them. */
function valueUnder(page: PdfPage, spot: Spot, label: Phrase): Labelled[] {
  const phrases = [...withNearWords(spot), ...wrappedLines(page, spot)];
  const further = under(page, { ...spot, phrase: phrases.at(-1)! }, MAX_DROP);
  const isAnother = further?.phrase.style === spot.phrase.style && !isLabel(further.phrase);
  const isInColumn = isAnother && (isFigure(further.phrase) || further.line.phrases.length > 1);
  // In one style throughout, the lines that follow may as well be the next label and its value.
  const hasNoEnd = phrases.at(-1)!.y > spot.phrase.y && spot.phrase.style === label.style && !COLON.test(label.text);
  return isInColumn || hasNoEnd ? [] : [valueOf(phrases)];
}

/** True if the lines around show pairs of a label and a figure, at the places of `label` and `value`. */
function isInPairs({ lines }: PdfPage, label: Phrase, value: Phrase): boolean {
  const sharesEdge = (a: Phrase, b: Phrase): boolean =>
    Math.abs(a.left - b.left) < 1 || Math.abs(a.right - b.right) < 1;
  const pairs = lines.flatMap(({ phrases }) => {
    const at = phrases.findIndex((each) => sharesEdge(each, label));
    const [first, second] = at < 0 ? [] : phrases.slice(at);
    const isNear = first && Math.abs(first.y - label.y) < label.size * MAX_DROP * 2;
    return isNear && second?.style === value.style && sharesEdge(second, value) && !/\d/.test(first.text) ? second : [];
  });
  return pairs.some(({ y }) => y < label.y) && pairs.some(({ text }) => /\d/.test(text));
}

/** A label that may have more than one value gives them all, so that the step is refused. */
function valuesAt(page: PdfPage, spot: Spot): Labelled[] {
  const { line, phrase: label } = spot;
  const following = line.phrases.slice(line.phrases.indexOf(label) + 1);
  const [right] = following;
  const lower = under(page, spot, MAX_DROP);
  const beside = likelihood(right, label);
  const beneath = likelihood(lower?.phrase, label);
  const lowerValues = lower && beneath > 1 ? valueUnder(page, lower, label) : [];
  // What stands under an empty field is the next label, if it looks like this one.
  const isNextLabel = beneath < 3 && lower?.phrase.style === label.style;
  if (!right || beside === 0) return isNextLabel && lower.line.phrases.length > 1 ? [] : lowerValues;

  const start = { line, phrase: right };
  const words = withNearWords(start);
  const others = following.slice(words.length);
  const [next] = others;
  const hasAffix = next && ((beside === 3 && isAffix(next)) || (isAffix(right) && isFigure(next)));
  if (beside === 1 && !hasAffix) {
    // The words beside the label look like it. So they may be another label, with its value beside it or under it.
    const hasColon = COLON.test(label.text);
    const mayHaveOwnValue = next && !isLabel(next) && (hasColon || beneath < 2 || likelihood(next, label) > 1);
    if (mayHaveOwnValue) return [valueOf(words), valueOf([lower?.phrase ?? next])];
    if (!hasColon && beneath > 1 && !isInPairs(page, label, right)) return lowerValues;
    const mayBeRowOfLabels = !hasColon && under(page, start, MAX_DROP) && !isInPairs(page, label, right);
    if (lower && mayBeRowOfLabels) return [valueOf(words), valueOf([lower.phrase])];
  }
  if (hasAffix) words.push(...others.splice(0, 1));
  const value = valueOf([...words, ...wrappedLines(page, start, label)]);
  const end = others.findIndex((each) => !isFigure(each));
  const otherFigures = beside === 3 ? others.slice(0, end < 0 ? undefined : end).map((each) => valueOf([each])) : [];
  return [value, ...otherFigures, ...(beneath >= beside && !isNextLabel ? lowerValues : [])];
}

/** Reads a value that follows its label's colon. If it may end at either of two places, both are given. */
function inlineValues(page: PdfPage, spot: Spot, text: string): Labelled[] {
  const [, ...near] = withNearWords(spot);
  const whole = valueOf([{ ...spot.phrase, text }, ...near]);
  const beforeSeparator = /^(.+?) [|·•] /.exec(whole.text)?.[1];
  if (beforeSeparator) return [{ ...whole, text: beforeSeparator }];
  const beforeNextLabel = /^(.+?) \S+: /.exec(whole.text)?.[1];
  if (beforeNextLabel) return [whole, { ...whole, text: beforeNextLabel }];

  // The line under it may continue the value only if its first word would not have fitted on this line.
  const wrapped = isFigure(whole) ? [] : wrappedLines(page, spot);
  const rightmost = Math.max(...page.lines.map(({ phrases }) => phrases.at(-1)!.right));
  const firstWord = wrapped[0]?.text.split(' ')[0];
  const mayWrap = firstWord && spot.phrase.right + (firstWord.length + 1) * spot.phrase.size * 0.6 > rightmost;
  return mayWrap ? [whole, valueOf([...whole.phrases, ...wrapped])] : [whole];
}

export function valuesForLabel(wanted: string, page: PdfPage): Labelled[] {
  const matches = wholeMatcher(wanted);
  return page.lines.flatMap((line) =>
    line.phrases.flatMap((phrase) => {
      const [, label, value] = LABEL_AND_VALUE.exec(phrase.text) ?? [];
      if (label && value && matches(label)) return inlineValues(page, { line, phrase }, value);
      return matches(phrase.text) ? valuesAt(page, { line, phrase }) : [];
    }),
  );
}
