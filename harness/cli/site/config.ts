// Runs inside Playwright. Turns the user's config into one with a single test, which has one project's settings.
import { dirname, resolve, sep } from 'node:path';
import type { PlaywrightTestConfig } from '@playwright/test';
import { lendBrowserToWorkers } from '../../stage/process/lend-browser.ts';

export interface SiteRequest {
  configFile: string;
  /** The folder that holds the single test. */
  dir: string;
  specFile: string;
  project?: string;
  /** Replaces every project's baseURL. The site is then taken to be running. */
  baseURL?: string;
  needsServer: boolean;
  /** Whether to run globalSetup and the projects that the chosen one depends on. */
  runsSetUp: boolean;
}

type Config = PlaywrightTestConfig;
type Project = NonNullable<Config['projects']>[number];

function isChromium({ use }: Project): boolean {
  return (use?.browserName ?? use?.defaultBrowserType ?? 'chromium') === 'chromium';
}

/** Prefers a project whose own testDir holds the spec, and then one that has a baseURL. */
function chooseProject(projects: Project[], { project: name, specFile }: SiteRequest): Project {
  if (name !== undefined) {
    const named = projects.find((each) => each.name === name);
    if (named && isChromium(named)) return named;
    const names = projects.filter(isChromium).flatMap((each) => each.name ?? []);
    throw new Error(`There is no Chromium project "${name}". The config has: ${names.join(', ') || 'none'}.`);
  }
  const helpers = projects.flatMap(({ dependencies = [], teardown = [] }) => [dependencies, teardown].flat());
  const usable = projects.filter((each) => isChromium(each) && !helpers.some((helper) => helper === each.name));
  const depth = ({ testDir = '' }: Project): number => (specFile.startsWith(testDir + sep) ? testDir.length : 0);
  const hasSite = ({ use }: Project): number => Number(Boolean(use?.baseURL));
  const [best] = usable.toSorted((a, b) => depth(b) - depth(a) || hasSite(b) - hasSite(a));
  return best ?? { ...projects[0], use: { ...projects[0]?.use, browserName: 'chromium', channel: undefined } };
}

/** The new config lies in another folder, so every path in it is made absolute. */
export function siteConfig(config: Config, request: SiteRequest): Config {
  const { configFile, dir, baseURL, needsServer, runsSetUp } = request;
  const locate = (path = ''): string => resolve(dirname(configFile), path);
  const locateScripts = (scripts: string | string[] = []): string[] => (runsSetUp ? [scripts].flat().map(locate) : []);

  function locateProject(project: Project): Project {
    const entries = [config.use, project.use, { baseURL }].flatMap((each) => Object.entries(each ?? {}));
    const use: NonNullable<Project['use']> = Object.fromEntries(entries.filter(([, value]) => value !== undefined));
    const clientCertificates = use.clientCertificates?.map(({ certPath, keyPath, pfxPath, ...rest }) => ({
      ...rest,
      certPath: certPath && locate(certPath),
      keyPath: keyPath && locate(keyPath),
      pfxPath: pfxPath && locate(pfxPath),
    }));
    const testDir = locate(project.testDir ?? config.testDir);
    // Playwright empties each project's outputDir, so the user's own must not be named.
    return { ...project, testDir, outputDir: resolve(dir, 'out'), use: { ...use, clientCertificates } };
  }

  const projects = (config.projects ?? [{}]).map(locateProject);
  const chosen = chooseProject(projects, request);
  const dependencies = runsSetUp ? (chosen.dependencies ?? []) : [];
  const globalSetup = locateScripts(config.globalSetup);
  const startsServer = baseURL === undefined && (needsServer || dependencies.length + globalSetup.length > 0);

  // Playwright takes a baseURL from a server's `port` only if the server is not in a list, so the shape is kept.
  function locateServers(servers: Config['webServer']): Config['webServer'] {
    if (!startsServer || !servers) return undefined;
    if (Array.isArray(servers)) return servers.map((server) => ({ ...server, cwd: locate(server.cwd) }));
    return { ...servers, cwd: locate(servers.cwd) };
  }

  const site: Project = {
    name: 'proofrun-site',
    testDir: dir,
    testMatch: 'site.spec.mjs',
    testIgnore: [],
    timeout: 0,
    dependencies,
    webServer: chosen.webServer,
    metadata: { name: chosen.name, recordings: recordingsOf(chosen) },
    use: { ...chosen.use, trace: 'off' },
  };
  lendBrowserToWorkers();
  const { testMatch, testIgnore, timeout, expect, build } = config;
  return {
    testMatch,
    testIgnore,
    timeout,
    expect,
    build,
    tsconfig: config.tsconfig && locate(config.tsconfig),
    globalSetup,
    globalTeardown: locateScripts(config.globalTeardown),
    webServer: locateServers(config.webServer),
    projects: [...projects, site].map((each) => ({ ...each, webServer: locateServers(each.webServer) })),
    reporter: 'line',
    outputDir: 'out',
  };
}

/** The options that ask Playwright Test to keep a recording of a first attempt. */
function recordingsOf({ use = {} }: Project): string[] {
  return (['trace', 'video', 'screenshot'] as const).filter((name) => {
    const option = use[name] ?? 'off';
    return /^on$|fail/.test(typeof option === 'string' ? option : option.mode);
  });
}
