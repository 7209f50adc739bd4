// Keeps stdout for the one JSON document that --json prints.

/** Redirects console output to stderr, including anything that the user's modules log. */
export function reserveStdout(): void {
  console.log = console.info = console.debug = console.error;
}

export function printJson(document: unknown): void {
  process.stdout.write(`${JSON.stringify(document, null, 2)}\n`);
}
