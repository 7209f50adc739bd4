// Patterns in which `*` stands for any text. Targets, headers, addresses and hosts are all matched here.

/**
 * Tells whether the whole text fits the pattern. To ignore case or spacing, normalise both arguments first.
 * It uses no regular expression, so no pattern can take long.
 */
export function matchesWildcard(pattern: string, text: string): boolean {
  const [first = '', ...middle] = pattern.split('*');
  const last = middle.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let position = first.length;
  for (const part of middle) {
    position = text.indexOf(part, position);
    if (position < 0) return false;
    position += part.length;
  }
  return text.length - last.length >= position && text.endsWith(last);
}

/**
 * Returns the pattern as the source of a regular expression, for callers that search within a text or capture from it.
 * `literal` gives the source for the text between the stars. Here a `*` stays within one line.
 */
export function wildcardSource(pattern: string, literal: (text: string) => string): string {
  return pattern.split(/\*+/).map(literal).join('[^\\n]*?');
}
