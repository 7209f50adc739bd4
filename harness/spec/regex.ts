// Runs a spec's regular expressions, which may backtrack for ever on a text that they do not match.
import { setFlagsFromString } from 'node:v8';
import { createContext, Script } from 'node:vm';
import { HarnessError, errorMessage } from '../../agent/contract/errors.ts';

const MATCH_SECONDS = 1;

const search = new Script('regex.test(text)');
const context = createContext();

/** Whether the expression is found in the text. It runs in a VM, because only there can it be given a time limit. */
export function isFound(source: string, text: string, flags?: string): boolean {
  // The time limit cannot interrupt V8's optimiser, which takes minutes over an expression with many optional parts.
  setFlagsFromString('--no-regexp-optimization');
  try {
    // A leading .* cannot change the answer, and it makes the search start again at every character.
    const regex = new RegExp(source.replace(/^\.\*\??/, ''), flags);
    return search.runInContext(Object.assign(context, { regex, text }), { timeout: MATCH_SECONDS * 1000 }) as boolean;
  } catch (error) {
    const timedOut = (error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
    const why = timedOut
      ? `it took over ${MATCH_SECONDS} s on ${text.length} characters. Write it with fewer repeats, or use contains.`
      : errorMessage(error);
    throw new HarnessError(`The regular expression ${JSON.stringify(source)} cannot be used: ${why}`);
  } finally {
    setFlagsFromString('--regexp-optimization');
  }
}
