// The sentence that the terminal, the report and the viewer all use to say what was verified.
import { expect, test } from '@playwright/test';
import { notDone, verifiedText } from '#harness/report/words';

test('a value from a picture is called unverified, unless ground truth was compared with it', () => {
  const rows = [{ code: { how: 'seen' }, colour: { how: 'seen' }, title: { how: 'read' } }];
  const held = (name) => [{ name, outcome: 'pass' }];
  const against = (...columns) => ({
    columns,
    cells: { matched: columns.length },
    rows: [{ actual: 0, expected: {} }],
  });

  expect(verifiedText({ rows, checks: held('status') })).toMatch(/^Unverified: 2 values /);
  expect(verifiedText({ rows, checks: held('rows'), table: against('code') })).toMatch(
    /^Verified: 1 cell .* Unverified: 1 value /,
  );
  expect(verifiedText({ rows, checks: held('rows'), table: against('code', 'colour') })).not.toContain('Unverified');
});

test('a held request is listed as not done, unless it is a read that a condition answered', () => {
  const deed = (url) => ({ type: 'condition', url, step: 1 });
  const held = (method, url) => ({ type: 'request', method, url, write: method === 'POST', held: true, step: 1 });
  const answered = [deed('/a'), held('GET', '/a'), deed('/b'), held('POST', '/b')];
  const heldByGuard = [deed('/delayed'), held('GET', '/c')];
  expect(notDone([...answered, ...heldByGuard]).map(({ what }) => what)).toEqual(['POST /b', 'GET /c']);
});
