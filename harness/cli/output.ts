// With --json, stdout holds one document and nothing else.

/** Sends what would be logged to stderr, a spec's module's own logging included. */
export function reserveStdout(): void {
  console.log = console.info = console.debug = console.error;
}

export function printJson(document: unknown): void {
  process.stdout.write(`${JSON.stringify(document, null, 2)}\n`);
}
