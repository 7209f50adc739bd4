// A page cannot read a style sheet from another origin. So Node hands in its text, and the rules are read from a copy.

/** A copy would leave out the sheets that it imports. An escape could spell `@import` in another way. */
const MAY_IMPORT = /@import|@[\w-]*\\/i;

const copies = new WeakMap<CSSStyleSheet, CSSStyleSheet[]>();
const asked = new WeakSet<CSSStyleSheet>();
let wanted: CSSStyleSheet[] = [];

export function copiesOf(sheet: CSSStyleSheet): CSSStyleSheet[] | undefined {
  return copies.get(sheet);
}

/** Returns undefined for a sheet that cannot be read and has no copy. Such a sheet is asked for once. */
export function rulesOrCopy(sheet: CSSStyleSheet): CSSRule[] | undefined {
  try {
    return [...sheet.cssRules];
  } catch {
    if (!asked.has(sheet)) wanted.push(sheet);
    asked.add(sheet);
    return copiesOf(sheet)?.flatMap(({ cssRules }) => [...cssRules]);
  }
}

/** The addresses of the sheets whose text would let this page share styles. */
export function wantedSheets(): string[] {
  return wanted.map(({ href }) => href ?? '');
}

function parseSheet(text: string): CSSStyleSheet {
  const copy = new CSSStyleSheet();
  copy.replaceSync(text);
  return copy;
}

/** An address may have been loaded more than once, so each comes with all its texts. The copies style nothing. */
export function copySheets(textsByAddress: [address: string, texts: string[] | null][]): void {
  const byAddress = new Map(textsByAddress);
  for (const sheet of wanted) {
    const texts = byAddress.get(sheet.href ?? '');
    if (texts && !texts.some((text) => MAY_IMPORT.test(text))) copies.set(sheet, texts.map(parseSheet));
  }
  wanted = wanted.filter(({ href }) => !byAddress.has(href ?? ''));
}
