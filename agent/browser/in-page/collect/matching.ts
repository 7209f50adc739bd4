// Says how strictly the question that is being answered matches words.

/** With `exact`, headers, titles and rows must match whole, and no row is set aside by inference. */
export const matching = { exact: false };

/** Returns the step's `skip`. Undefined means that the rows to set aside may be inferred. */
export const skipOrInfer = (skip?: string[]): string[] | undefined => skip ?? (matching.exact ? [] : undefined);
