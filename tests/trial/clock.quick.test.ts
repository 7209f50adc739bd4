import { expect, test } from '@playwright/test';
import { Clock } from '#harness/control/clock';
import { Operator } from '#harness/control/operator';
import { memoryJournal } from '../support/journal.ts';

test("the clock stands still while paused, so that time is not the agent's", async () => {
  const clock = new Clock(60, () => {});
  const operator = new Operator(memoryJournal(), clock, new AbortController());
  operator.send({ command: 'pause' });
  const ready = operator.ready();
  const before = clock.ms;
  const since = performance.now();
  await expect.poll(() => performance.now() - since).toBeGreaterThan(20);
  expect(clock.ms).toBe(before);
  operator.send({ command: 'resume' });
  await ready;
  await expect.poll(() => clock.ms).toBeGreaterThan(before);
  clock.hold();
});
