// Who may talk to the viewer: its own page, at its own address, with the token.
import { createHash, timingSafeEqual } from 'node:crypto';
import { isIP } from 'node:net';
import type { MiddlewareHandler } from 'hono';

const digestOf = (text: string): Buffer => createHash('sha256').update(text).digest();

/** Another name for this address is how DNS rebinding arrives, and another origin is how a forged request does. */
export function sameSite(host: string): MiddlewareHandler {
  return async (c, next) => {
    const authority = c.req.header('host') ?? '';
    const name = authority
      .replace(/:\d+$/, '')
      .replace(/^\[|\]$/g, '')
      .toLowerCase();
    const everywhere = host === '0.0.0.0' || host === '::';
    if (![host, 'localhost', '127.0.0.1', '::1'].includes(name) && !(everywhere && isIP(name)))
      return c.json({ error: 'The viewer does not answer to this host name. Use the address that it printed.' }, 403);
    const origin = c.req.header('origin');
    if (origin !== undefined && origin !== `http://${authority}`)
      return c.json({ error: "Only the viewer's own page may call it." }, 403);
    return next();
  };
}

/** In the query too, because pictures, downloads and event streams cannot send a header. */
export function needsToken(token: string): MiddlewareHandler {
  return async (c, next) => {
    const given = c.req.header('authorization')?.replace(/^Bearer /, '') ?? c.req.query('token') ?? '';
    if (timingSafeEqual(digestOf(given), digestOf(token))) return next();
    return c.json({ error: 'The token is missing or wrong. Open the whole address that the viewer printed.' }, 401);
  };
}
