// Runs inside Playwright, as the single test. It sends out its settings, and keeps the site up until the socket closes.
import { connect } from 'node:net';
import { resolve } from 'node:path';
import type { BrowserContextOptions, PlaywrightTestOptions, PlaywrightWorkerOptions, TestInfo } from '@playwright/test';
import type { Settings } from '../../actors/settings.ts';
import { chosenOptions } from '../../stage/process/browsers.ts';

type Fixtures = PlaywrightTestOptions & PlaywrightWorkerOptions & { _combinedContextOptions: BrowserContextOptions };

export interface SiteSettings extends Pick<Fixtures, 'testIdAttribute' | 'launchOptions' | 'connectOptions'> {
  /** The user's name for the project. */
  name?: string;
  /** The options that only Playwright Test can honour. */
  recordings: string[];
  use: BrowserContextOptions;
  vision?: Settings['vision'];
  env: NodeJS.ProcessEnv;
}

export function holdSite(path: string) {
  return async (
    { _combinedContextOptions, testIdAttribute, launchOptions, connectOptions, headless, channel }: Fixtures,
    { project }: TestInfo,
  ): Promise<void> => {
    const use = chosenOptions(_combinedContextOptions, project.use);
    if (typeof use.storageState === 'string') use.storageState = resolve(use.storageState);
    const { name, recordings } = project.metadata as Pick<SiteSettings, 'name' | 'recordings'>;
    const browser = { launchOptions: { ...launchOptions, headless, channel }, connectOptions };
    const vision = (project.use as { proofrun?: Settings }).proofrun?.vision;
    const settings: SiteSettings = { name, recordings, use, vision, testIdAttribute, ...browser, env: process.env };
    const socket = connect(path);
    socket.write(`${JSON.stringify(settings)}\n`);
    await new Promise((done) => socket.on('error', done).on('close', done).resume());
  };
}
