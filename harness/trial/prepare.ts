// Opens the start page for a module's `prepare`, so that the agent can begin on the page as the module leaves it.
import type { Page } from 'playwright';
import { initScript } from '../../agent/browser/bridge.ts';
import { HarnessError, errorMessage } from '../../agent/contract/errors.ts';
import { taskLimits, type Task } from '../../agent/contract/task.ts';

export async function openForPrepare(page: Page, task: Task): Promise<void> {
  // The loop's script must be there before the page's own, to see which elements get listeners. MCP tools use it too.
  await page.context().addInitScript(initScript());
  if (task.url === undefined) return;
  await page.goto(task.url, { timeout: taskLimits(task).actionSeconds * 1000 }).catch((error: unknown) => {
    throw new HarnessError(`Could not open ${task.url} for prepare(): ${errorMessage(error).split('\n')[0]}`);
  });
}
