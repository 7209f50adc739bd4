// `proofrun serve`: the viewer, until Ctrl-C.
import { once } from 'node:events';
import { isRelative } from '../run/prepare.ts';
import { resolveSettings } from '../run/settings.ts';
import type { Spec } from '../spec/schema.ts';
import { Launcher } from '../viewer/launcher.ts';
import { startViewer } from '../viewer/server.ts';
import { savedRuns } from '../viewer/trials.ts';
import { openSite, type Site } from './site.ts';

interface ServeFlags {
  port?: number;
  host?: string;
  model?: string;
  agent?: string;
  maxRuns?: number;
  url?: string;
}

export async function serve({ port, host, model, agent, maxRuns = 2, url }: ServeFlags): Promise<0> {
  // The site starts with the first eval that needs it, and serves the rest.
  let site: Promise<Site> | undefined;
  async function baseUrlOf(spec: Spec): Promise<string | undefined> {
    if (url === undefined && !isRelative(spec.task.url ?? 'about:blank')) return undefined;
    site ??= openSite([spec], url).catch((error: unknown) => {
      site = undefined;
      throw error;
    });
    return (await site).baseURL;
  }

  const launcher = new Launcher({ settings: resolveSettings({ model, agent }), maxRuns, baseUrlOf });
  const viewer = await startViewer({ runs: savedRuns, launcher, port, host });
  console.log(`The viewer is at ${viewer.url}\nPress Ctrl-C to close it.`);
  await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  await launcher.close();
  await Promise.all([viewer.close(), site?.then((opened) => opened.close())]);
  return 0;
}
