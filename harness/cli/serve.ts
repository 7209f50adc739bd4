// `proofrun serve`: runs the viewer until Ctrl-C.
import { once } from 'node:events';
import { isRelative } from '../cases/task.ts';
import { resolveSettings } from '../actors/settings.ts';
import type { Spec } from '../spec/schema.ts';
import { savedRuns } from '../viewer/catalogue.ts';
import { Launcher, type SiteOptions } from '../viewer/launcher.ts';
import { startViewer } from '../viewer/server.ts';
import { openSite, withVisionOf, type Site } from './site.ts';

interface ServeFlags {
  port?: number;
  host?: string;
  model?: string;
  agent?: string;
  maxRuns?: number;
  url?: string;
}

export async function serve({ port, host, model, agent, maxRuns = 2, url }: ServeFlags): Promise<void> {
  const settings = resolveSettings({ model, agent });
  // The site is started for the first eval that needs it, and later evals reuse it.
  let site: Promise<Site> | undefined;
  async function siteOf(spec: Spec): Promise<SiteOptions | undefined> {
    if (url === undefined && !isRelative(spec.task.url ?? 'about:blank')) return undefined;
    site ??= openSite([spec], url).catch((error: unknown) => {
      site = undefined;
      throw error;
    });
    const opened = await site;
    return { baseURL: opened.baseURL, browsers: opened.browsers, settings: withVisionOf(opened, settings) };
  }

  const launcher = new Launcher({ settings, maxRuns, siteOf });
  const viewer = await startViewer({ runs: savedRuns, launcher, port, host });
  console.log(`The viewer is at ${viewer.url}\nPress Ctrl-C to close it.`);
  await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  await launcher.close();
  await Promise.all([viewer.close(), site?.then((opened) => opened.close())]);
}
