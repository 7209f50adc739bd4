// `proofrun observe`: a page as the model would see it.
import { resolve } from 'node:path';
import { openBrowser } from '../../agent/browser/index.ts';
import { observe as observeWhole } from '../../agent/browser/observe.ts';
import { HarnessError } from '../../agent/contract/errors.ts';
import type { Journal } from '../../agent/contract/events.ts';
import type { Task } from '../../agent/contract/task.ts';
import { plain } from '../report/terminal.ts';
import { sharedBrowser } from '../run/browsers.ts';
import { locateTask } from '../run/prepare.ts';
import { loadSecrets } from '../run/secrets.ts';
import { openStage } from '../run/stage.ts';
import { printJson } from './output.ts';
import { openSite } from './site.ts';

const unsaved: Journal = {
  step: 0,
  nextStep: () => 0,
  emit: () => undefined,
  save: ({ kind, mediaType }) => ({ kind, mediaType, path: '', sha256: '', bytes: 0, at: '', step: 0 }),
};

interface ObserveFlags {
  all?: boolean;
  storageState?: string;
  json?: boolean;
}

export async function observe(url: string, flags: ObserveFlags): Promise<0> {
  const task = { goal: 'Look at the page.', url, storageState: flags.storageState };
  const site = await openSite([{ file: resolve('page'), task }]);
  try {
    return await look(locateTask(task, '.', site.baseURL), flags);
  } finally {
    await site.close();
  }
}

async function look(task: Task, flags: ObserveFlags): Promise<0> {
  const signal = new AbortController().signal;
  const browsers = sharedBrowser();
  try {
    const options = { task, secrets: loadSecrets(task), journal: unsaved, signal, watchPages: false };
    const { page, guards } = await openStage({ kind: 'context', browser: () => browsers.get() }, options);
    // A session of the agent's own, so that the page opens and settles just as it would in a trial.
    const browser = await openBrowser({
      page,
      task,
      guards,
      journal: unsaved,
      signal,
      stepPictures: false,
    });
    const opened = await browser.act({ action: 'navigate', url: task.url ?? '' });
    if (opened.failure === 'unreachable') throw new HarnessError(opened.message);
    const first = await browser.observe();
    const { url, title, text } = flags.all ? await observeWhole(page, { all: true }) : first;
    const notices = opened.failure ? [opened.message, ...first.notices] : first.notices;
    await browser.close();
    if (flags.json) printJson({ version: 1, url, title, text, notices });
    else console.log([text, ...notices].join('\n').split('\n').map(plain).join('\n'));
    return 0;
  } finally {
    await browsers.close();
  }
}
