// Restricts the viewer to requests that come from its own page, use its own address and carry the token.
import { createHash, timingSafeEqual } from 'node:crypto';
import { isIP } from 'node:net';
import type { MiddlewareHandler } from 'hono';

const sha256 = (text: string): Buffer => createHash('sha256').update(text).digest();

/** Checks the Host header to stop DNS rebinding, and the Origin header to stop requests forged by another site. */
export function requireSameSite(host: string): MiddlewareHandler {
  return async (c, next) => {
    const authority = c.req.header('host') ?? '';
    const withoutPort = authority.replace(/:\d+$/, '');
    const name = withoutPort.replace(/^\[|\]$/g, '').toLowerCase();
    const listensEverywhere = host === '0.0.0.0' || host === '::';
    if (![host, 'localhost', '127.0.0.1', '::1'].includes(name) && !(listensEverywhere && isIP(name)))
      return c.json({ error: 'The viewer does not answer to this host name. Use the address that it printed.' }, 403);
    const origin = c.req.header('origin');
    if (origin !== undefined && origin !== `http://${authority}`)
      return c.json({ error: "Only the viewer's own page may call it." }, 403);
    return next();
  };
}

/** The token may also be in the query, because images, downloads and event streams cannot send a header. */
export function requireToken(token: string): MiddlewareHandler {
  return async (c, next) => {
    const given = c.req.header('authorization')?.replace(/^Bearer /, '') ?? c.req.query('token') ?? '';
    if (timingSafeEqual(sha256(given), sha256(token))) return next();
    return c.json({ error: 'The token is missing or wrong. Open the whole address that the viewer printed.' }, 401);
  };
}
