// Serves each trial's page at /ID, and the bundles, on loopback.
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, extname, join } from 'node:path';
import { BUNDLES } from './install.mjs';

const MEDIA_TYPES = { '.js': 'text/javascript', '.css': 'text/css' };

/** The page holds the widgets' configuration, and nothing of what is expected. */
export function pageOf({ library, kind, language, fields, neighbourFirst }, bundles) {
  const config = JSON.stringify({ kind, fields, neighbourFirst }).replaceAll('<', '\\u003c');
  const hasStyles = existsSync(join(BUNDLES, `${library}.css`));
  return `<!doctype html>
<html lang="${language.locale}">
<meta charset="utf-8">
<title>${library} ${kind}</title>
${hasStyles ? `<link rel="stylesheet" href="${bundles}/${library}.css">` : ''}
<style>
  body { font: 14px sans-serif; margin: 24px }
  main { display: flex; align-items: start; gap: 40px }
  .field { width: ${kind === 'grid' ? 900 : 420}px; margin-bottom: 32px }
  .field > label { display: block; margin-bottom: 8px }
</style>
<main><div id="fields"></div><button>${language.save}</button></main>
<script id="config" type="application/json">${config}</script>
<script src="${bundles}/${library}.js"></script>
</html>
`;
}

export async function serve(trials) {
  const pages = new Map(trials.map((trial) => [`/${trial.id}`, trial]));
  const server = createServer(({ url }, response) => {
    const send = (type, body) => response.writeHead(200, { 'content-type': `${type}; charset=utf-8` }).end(body);
    if (pages.has(url)) return send('text/html', pageOf(pages.get(url), '/bundles'));
    const file = join(BUNDLES, basename(url));
    const type = MEDIA_TYPES[extname(file)];
    return type && existsSync(file) ? send(type, readFileSync(file)) : response.writeHead(404).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, close: () => server.close() };
}
