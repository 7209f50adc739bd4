// The one kind of error that Proofrun raises on purpose.

/**
 * Bad input, configuration, or a fault of the harness or a provider: never the agent's failure.
 * The message names the cause, the place and the remedy, and is shown without a stack trace.
 */
export class HarnessError extends Error {
  override name = 'HarnessError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
