// Formats counts and long text for messages and reports.

export function pluralize(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** Remove secrets before you truncate, because a secret that is cut in half is no longer recognised. */
export function truncate(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length).replace(/[\ud800-\udbff]$/, '')}…` : text;
}
