// The one kind of error that Proofrun raises on purpose.

/**
 * Reports bad input, bad configuration, or a fault of the harness or a provider. It never counts against the agent.
 * The message names the cause, the place and the remedy, and is shown without a stack trace.
 */
export class HarnessError extends Error {
  override name = 'HarnessError';
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
