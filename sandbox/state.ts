// What the sites remember: sessions with their CSRF tokens, and the state that an eval's module may inspect.
import { randomUUID } from 'node:crypto';
import type { Context, MiddlewareHandler } from 'hono';
import { getCookie, setCookie } from 'hono/cookie';

const MAX_ENTRIES = 10_000;

/** Forgets its oldest entry when full, so that a long study does not grow the server. */
export class Recent<T> extends Map<string, T> {
  override set(key: string, value: T): this {
    if (this.size >= MAX_ENTRIES && !this.has(key)) this.delete(this.keys().next().value ?? '');
    return super.set(key, value);
  }
}

export class Sessions<T extends object> {
  private readonly sessions = new Recent<T & { csrf: string }>();
  private readonly path: string;

  /** The cookie is sent only under `path`, so sites do not share it. */
  constructor(path: string) {
    this.path = path;
  }

  start(c: Context, state: T): T & { csrf: string } {
    const id = randomUUID();
    const session = { ...state, csrf: randomUUID() };
    this.sessions.set(id, session);
    setCookie(c, 'session', id, { path: this.path, httpOnly: true, sameSite: 'Lax' });
    return session;
  }

  of(c: Context): (T & { csrf: string }) | undefined {
    return this.sessions.get(getCookie(c, 'session') ?? '');
  }

  /** The session behind a posted form, if the form carries its token. */
  async posting(c: Context): Promise<(T & { csrf: string }) | undefined> {
    const session = this.of(c);
    return session && (await c.req.parseBody()).csrf === session.csrf ? session : undefined;
  }
}

/** For routes that give ground truth. Opening an address sends no such header, so an agent cannot browse to the answer. */
export const backOffice: MiddlewareHandler = async (c, next) => (c.req.header('x-back-office') ? next() : c.notFound());
