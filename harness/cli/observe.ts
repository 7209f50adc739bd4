// `proofrun observe`: a page as the model would see it.
import { openBrowser } from '../../agent/browser/index.ts';
import { observe as observeWhole } from '../../agent/browser/observe.ts';
import { HarnessError } from '../../agent/contract/errors.ts';
import type { Journal } from '../../agent/contract/events.ts';
import { plain } from '../report/terminal.ts';
import { sharedBrowser } from '../run/browsers.ts';
import { absoluteUrl } from '../run/prepare.ts';
import { loadSecrets } from '../run/secrets.ts';
import { printJson } from './output.ts';

const unsaved: Journal = {
  step: 0,
  nextStep: () => 0,
  emit: () => undefined,
  save: ({ kind, mediaType }) => ({ kind, mediaType, path: '', sha256: '', bytes: 0, at: '', step: 0 }),
};

export async function observe(address: string, flags: { all?: boolean; json?: boolean }): Promise<0> {
  const task = { goal: 'Look at the page.', url: absoluteUrl(address) };
  const { reveal, redact } = loadSecrets(task);
  const browsers = sharedBrowser();
  try {
    const page = await (await browsers.get()).newPage();
    const guards = { reveal, redact, takeRefusals: () => [] };
    // A session of the agent's own, so that the page opens and settles just as it would in a trial.
    const browser = await openBrowser({
      page,
      task,
      guards,
      journal: unsaved,
      signal: new AbortController().signal,
      stepPictures: false,
    });
    const opened = await browser.act({ action: 'navigate', url: task.url });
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
