// Connects the page to the viewer's server: the token, API calls, and hooks that keep data up to date.
import { useEffect, useState } from 'preact/hooks';
import { EMPTY, reduce, type View } from './reduce.ts';

const fragment = (): URLSearchParams => new URLSearchParams(location.hash.slice(1));
const token = fragment().get('token') ?? sessionStorage.getItem('token') ?? '';
sessionStorage.setItem('token', token);

const NOT_ANSWERING = 'The viewer is not answering. Is it still running?';
/** This sends an `answer` event whenever the server answers a call. */
const server = new EventTarget();

/** Parameters without a value are left out. */
export type Params = Record<string, string | undefined>;

function toQuery(params: Params): URLSearchParams {
  return new URLSearchParams(Object.entries(params).flatMap(([name, value]) => (value ? [[name, value]] : [])));
}

export function apiUrl(path: string, params?: Params): string {
  return `api/${path.split('/').map(encodeURIComponent).join('/')}?${toQuery({ ...params, token })}`;
}

async function request<T>(url: string, init?: RequestInit): Promise<T> {
  const response = await fetch(url, init).catch(() => undefined);
  if (!response) throw new Error(NOT_ANSWERING);
  server.dispatchEvent(new Event('answer'));
  const json = (await response.json()) as T;
  if (!response.ok) throw new Error((json as { error?: string }).error ?? response.statusText);
  return json;
}

export const getJson = <T>(path: string, params?: Params): Promise<T> => request(apiUrl(path, params));

export function postJson<T>(path: string, body: object): Promise<T> {
  const headers = { 'content-type': 'application/json' };
  return request(apiUrl(path), { method: 'POST', body: JSON.stringify(body), headers });
}

export const linkTo = (place: Params): string => `#${toQuery(place)}`;

/** What the page shows is kept in the URL's fragment, so that reloading and the Back button work. */
export function usePlace(): Params {
  const read = (): Params => Object.fromEntries(fragment());
  const [place, setPlace] = useState(read);
  useEffect(() => {
    const update = (): void => (fragment().has('token') ? location.reload() : setPlace(read()));
    addEventListener('hashchange', update);
    return () => removeEventListener('hashchange', update);
  }, []);
  return place;
}

/** State that outlives a reload of this tab. */
export function useKept(name: string): [string, (value: string) => void] {
  const [value, setValue] = useState(sessionStorage.getItem(name) ?? '');
  function keep(next: string): void {
    sessionStorage.setItem(name, next);
    setValue(next);
  }
  return [value, keep];
}

/** Runs `work` now, and again `ms` after each time it ends. */
export function useRepeat(work: (isStopped: () => boolean) => Promise<void>, ms: number, inputs: unknown[]): void {
  useEffect(() => {
    let timer: number | undefined;
    let stopped = false;
    const again = (): void => void work(() => stopped).finally(() => stopped || (timer = window.setTimeout(again, ms)));
    again();
    return () => {
      stopped = true;
      clearTimeout(timer);
    };
  }, inputs);
}

/** Keeps a route's answer up to date. If a call fails, the last answer stays beside the error. */
export function usePolled<T>(path: string, params: Params, ms: number): { data?: T; error: string } {
  const [state, setState] = useState<{ data?: T; error: string }>({ error: '' });
  async function poll(isStopped: () => boolean): Promise<void> {
    const next = await getJson<T>(path, params).then(
      (data) => ({ data, error: '' }),
      ({ message }: Error) => ({ error: message }),
    );
    if (!isStopped()) setState((last) => ({ ...last, ...next }));
  }
  useRepeat(poll, ms, [apiUrl(path, params)]);
  return state;
}

interface Stream {
  view: View;
  lines: string[];
  connection: 'open' | 'lost' | 'refused';
}

/** EventSource reconnects by itself and sends the id of its last event, so a dropped connection loses no events. */
export function useStream(key: string): Stream {
  const [stream, setStream] = useState<Stream>({ view: EMPTY, lines: [], connection: 'open' });
  useEffect(() => {
    const lines: string[] = [];
    let view = EMPTY;
    let timer = 0;
    const source = new EventSource(apiUrl(`trials/${key}/events`));
    // A burst of events causes only one render.
    const show = (connection: Stream['connection']): void => {
      clearTimeout(timer);
      timer = window.setTimeout(() => setStream({ view, lines, connection }));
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
  useEffect(() => {
    const clear = (): void => setState((last) => (last.error === NOT_ANSWERING ? { ...last, error: '' } : last));
    server.addEventListener('answer', clear);
    return () => server.removeEventListener('answer', clear);
  }, []);
  const attempt = (work: () => Promise<unknown>): void => {
    setState({ busy: true, error: '' });
    work().then(
      () => setState({ busy: false, error: '' }),
      (error: Error) => setState({ busy: false, error: error.message }),
    );
  };
  return { ...state, attempt };
}
