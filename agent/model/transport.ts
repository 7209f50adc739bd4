// Wraps fetch for the SDKs. Their own timeouts stop once the headers arrive, so they miss a body that stalls.
import { errorMessage } from '../contract/errors.ts';
import { openConnection, type Proxies } from './proxy.ts';

/** This stays below 300 s, when Node's fetch gives up with a less helpful error. */
export const RESPONSE_SECONDS = 240;
const MAX_BYTES = 16 << 20;

export interface Answer {
  status: number;
  headers: Headers;
  text: string;
}

/** How one request ended: with a complete response, or with the reason why none came. */
export type Exchange = { answer: Answer } | { connectionError: string };

interface TransportOptions {
  stallSeconds: number;
  proxies?: Proxies;
  onEnd: (exchange: Exchange) => void;
}

function rootCause(error: unknown): string {
  if (error instanceof AggregateError) return rootCause(error.errors[0]);
  return error instanceof Error && error.cause ? rootCause(error.cause) : errorMessage(error);
}

export function fetchWithTimeouts({ stallSeconds, proxies, onEnd }: TransportOptions): typeof fetch {
  return async (input, init) => {
    const connection = await openConnection(proxies);
    const request = new AbortController();
    let timer: NodeJS.Timeout | undefined;
    const resetTimeout = (seconds: number, cause: string): void => {
      clearTimeout(timer);
      timer = setTimeout(() => request.abort(new Error(`${cause} for ${seconds} s`)), seconds * 1000);
    };
    // AbortSignal.any() is avoided because on Node 20 its source signals can be garbage collected.
    const abort = (): void => request.abort(init?.signal?.reason);
    init?.signal?.addEventListener('abort', abort);
    try {
      init?.signal?.throwIfAborted();
      resetTimeout(RESPONSE_SECONDS, 'no answer came');
      const response = await connection.fetch(input, { ...init, signal: request.signal });
      const reader = response.body?.getReader();
      const chunks: Uint8Array[] = [];
      for (let bytes = 0; reader;) {
        resetTimeout(stallSeconds, 'the answer stalled');
        const { value } = await reader.read();
        if (!value) break;
        chunks.push(value);
        bytes += value.length;
        if (bytes > MAX_BYTES) request.abort(new Error('the answer is over 16 MB'));
      }
      const body = Buffer.concat(chunks);
      const { status } = response;
      const headers = new Headers([...response.headers]);
      onEnd({ answer: { status, headers, text: body.toString() } });
      return new Response(reader ? body : null, { status, headers });
    } catch (error) {
      onEnd({ connectionError: rootCause(request.signal.aborted ? request.signal.reason : error) });
      throw error;
    } finally {
      clearTimeout(timer);
      init?.signal?.removeEventListener('abort', abort);
      await connection.close();
    }
  };
}
