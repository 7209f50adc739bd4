// The fetch that the SDKs are given. Their own timeouts end at the headers, so a body that stalls is cut here.
import { messageOf } from '../contract/errors.ts';

/** Node's fetch gives up by itself at 300 s. */
export const ANSWER_SECONDS = 240;
const MAX_BYTES = 16 << 20;

function rootCause(error: unknown): string {
  if (error instanceof AggregateError) return rootCause(error.errors[0]);
  return error instanceof Error && error.cause ? rootCause(error.cause) : messageOf(error);
}

/** `onFault` hears why the connection failed, which the SDKs would reduce to "Connection error". */
export function watchedFetch(stallSeconds: number, onFault: (cause: string) => void): typeof fetch {
  return async (input, init) => {
    const cut = new AbortController();
    let timer: NodeJS.Timeout | undefined;
    const allow = (seconds: number, cause: string): void => {
      clearTimeout(timer);
      timer = setTimeout(() => cut.abort(new Error(`${cause} for ${seconds} s`)), seconds * 1000);
    };
    // AbortSignal.any() may lose its sources to the garbage collector on Node 20.
    const abort = (): void => cut.abort(init?.signal?.reason);
    init?.signal?.addEventListener('abort', abort);
    try {
      init?.signal?.throwIfAborted();
      allow(ANSWER_SECONDS, 'no answer came');
      const response = await fetch(input, { ...init, signal: cut.signal });
      const reader = response.body?.getReader();
      const chunks: Uint8Array[] = [];
      for (let bytes = 0; reader;) {
        allow(stallSeconds, 'the answer stalled');
        const { value } = await reader.read();
        if (!value) break;
        chunks.push(value);
        bytes += value.length;
        if (bytes > MAX_BYTES) cut.abort(new Error('the answer is over 16 MB'));
      }
      return new Response(reader ? Buffer.concat(chunks) : null, response);
    } catch (error) {
      onFault(rootCause(cut.signal.aborted ? cut.signal.reason : error));
      throw error;
    } finally {
      clearTimeout(timer);
      init?.signal?.removeEventListener('abort', abort);
    }
  };
}
