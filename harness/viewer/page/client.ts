// The page's side of the wire: the token, calls, and hooks that keep data fresh.
import { useEffect, useState } from 'preact/hooks';
import { EMPTY, reduce, type View } from './reduce.ts';

const fragment = (): URLSearchParams => new URLSearchParams(location.hash.slice(1));
const token = fragment().get('token') ?? sessionStorage.getItem('token') ?? '';
sessionStorage.setItem('token', token);

export function addressOf(path: string): string {
  return `api/${path.split('/').map(encodeURIComponent).join('/')}?token=${token}`;
}

export async function call<T>(path: string, body?: object): Promise<T> {
  const post = body && { method: 'POST', body: JSON.stringify(body), headers: { 'content-type': 'application/json' } };
  const response = await fetch(addressOf(path), post).catch(() => undefined);
  if (!response) throw new Error('The viewer is not answering. Is it still running?');
  const json = (await response.json()) as T;
  if (!response.ok) throw new Error((json as { error?: string }).error ?? response.statusText);
  return json;
}

export const linkTo = (key: string): string => `#trial=${encodeURIComponent(key)}`;

/** The open trial is in the address, so a reload and the Back button both keep it. */
export function useTrialKey(): string | undefined {
  const [key, setKey] = useState(fragment().get('trial'));
  useEffect(() => {
    const update = (): void => (fragment().has('token') ? location.reload() : setKey(fragment().get('trial')));
    addEventListener('hashchange', update);
    return () => removeEventListener('hashchange', update);
  }, []);
  return key ?? undefined;
}

/** Runs `work` now, and again `ms` after each time it ends. */
export function useRepeat(work: () => Promise<void>, ms: number, inputs: unknown[]): void {
  useEffect(() => {
    let timer: number | undefined;
    let stopped = false;
    const again = (): void => void work().finally(() => stopped || (timer = window.setTimeout(again, ms)));
    again();
    return () => {
      stopped = true;
      clearTimeout(timer);
    };
  }, inputs);
}

export interface Stream {
  view: View;
  lines: string[];
  connection: 'open' | 'lost' | 'refused';
}

/** EventSource reconnects by itself and says which event it had last, so a dropped connection loses nothing. */
export function useStream(key: string): Stream {
  const [stream, setStream] = useState<Stream>({ view: EMPTY, lines: [], connection: 'open' });
  useEffect(() => {
    const lines: string[] = [];
    let view = EMPTY;
    let frame = 0;
    const source = new EventSource(addressOf(`trials/${key}/events`));
    const show = (connection: Stream['connection']): void => {
      clearTimeout(frame);
      frame = window.setTimeout(() => setStream({ view, lines, connection }));
    };
    source.onopen = () => show('open');
    source.onerror = () => show(source.readyState === EventSource.CLOSED ? 'refused' : 'lost');
    source.onmessage = ({ data }: MessageEvent<string>) => {
      lines.push(data);
      view = reduce(view, data);
      if (view.ending) source.close();
      show('open');
    };
    return () => source.close();
  }, [key]);
  return stream;
}

/** Wraps a call so that its progress and its error can be shown. */
export function useAttempt(): { busy: boolean; error: string; attempt: (work: () => Promise<unknown>) => void } {
  const [state, setState] = useState({ busy: false, error: '' });
  const attempt = (work: () => Promise<unknown>): void => {
    setState({ busy: true, error: '' });
    work().then(
      () => setState({ busy: false, error: '' }),
      (error: Error) => setState({ busy: false, error: error.message }),
    );
  };
  return { ...state, attempt };
}
