// Sends keys or clicks to a tab.
import type { Page } from 'playwright';
import type { Session } from '../browser/session.ts';

/** Input may close its popup before the browser confirms it. That is no failure, since another tab is then active. */
export async function sendInput(session: Session, page: Page, send: (page: Page) => Promise<void>): Promise<void> {
  try {
    await send(page);
  } catch (error) {
    if (!page.isClosed() || session.page === page) throw error;
  }
}
