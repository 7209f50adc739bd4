import { Progress } from '#agent/progress';
import { expect, test } from '@playwright/test';

async function endingsOfWaits(fingerprints) {
  const progress = new Progress(async () => 'pixels');
  const endings = [];
  for (const fingerprint of fingerprints) {
    const { ending } = await progress.checkRepeats({ action: 'wait' }, 'wait 1 s', { url: '/', fingerprint }, 0);
    if (ending) endings.push(ending.reason);
  }
  return endings;
}

test('waiting on a page that keeps changing is no loop, even if it repeats itself', async () => {
  expect(await endingsOfWaits('abababababab')).toEqual([]);
});

test('waiting on a page that has stopped changing is a loop', async () => {
  expect(await endingsOfWaits('abccccc')).toEqual(['loop']);
});
