// Reads a web page's document without a browser.
import { expect, test } from '@playwright/test';
import { HEADING, SCROLL_POSITION } from '#agent/documents/marks';
import { textsOnLine, WebPage } from '#agent/documents/web-page';

const pay = (id) => ({ id, role: 'button', name: 'Pay', state: '', href: '' });

test("the texts on a control's line are its own row's cells, without marks", () => {
  const page = new WebPage(['| A-1 | ', pay(1), ` |\n| ${SCROLL_POSITION}${HEADING}A-2 | `, pay(2), ' | Due |\nTotal']);
  expect(textsOnLine(page, 1)).toEqual(['A-1', 'Pay']);
  expect(textsOnLine(page, 2)).toEqual(['A-2', 'Pay', 'Due']);
  expect(textsOnLine(page, 3)).toEqual([]);
});
