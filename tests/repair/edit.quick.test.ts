// Edits of a YAML text change the value, and keep everything else.
import { expect, test } from '@playwright/test';
import fc from 'fast-check';
import { parse } from 'yaml';
import { changeValue, insertBefore } from '#harness/playbooks/edit-yaml';

const SAVE = { role: 'button', name: 'Save' };
const retarget = (text, target, index = 0) => changeValue(text, [index, 'target'], parse(text)[index].target, target);
const LAYOUTS = {
  'a flow map': '# top\n- { action: click,   target: { role: button, name: Save } } # why\n- { action: back }\n',
  'a block map':
    '- action: click # why\n  target:\n    # top\n    role: button # kind\n    name: Save # last\n- action: back\n',
  'lines that end in CRLF':
    '- action: click\r\n  target:\r\n    role: button # why\r\n    name: "Save"\r\n- action: back',
  JSON: '[{"action": "click", "target": {"role": "button", "name": "Save"}}, {"action": "back"}]',
  'a folded text': '- action: click\n  target:\n    role: button\n    name: >-\n      Save\n- action: back # why\n',
};
const comments = (text) => (text.match(/# \w+/g) ?? []).toSorted();

for (const [layout, text] of Object.entries(LAYOUTS)) {
  test(`any target can be written into ${layout}, and its comments stay`, () => {
    const words = fc.oneof(fc.string(), fc.constantFrom('007', 'null', 'a, b', 'Units:', '*', '{{id}}', "it's]"));
    const targets = fc.record({ role: words, name: words, row: words, nth: fc.integer() }, { requiredKeys: ['name'] });
    const holds = (target) => {
      const changed = changeValue(text, [0, 'target'], SAVE, target);
      expect(parse(changed)).toEqual([{ action: 'click', target }, { action: 'back' }]);
      expect(comments(changed)).toEqual(expect.arrayContaining(comments(text)));
    };
    fc.assert(fc.property(targets, holds), { seed: 1, numRuns: 60 });
  });

  test(`a step can be put before any step of ${layout}`, () => {
    const added = { action: 'hover', target: SAVE };
    for (const index of [0, 1])
      expect(parse(insertBefore(text, [index], [added]))).toEqual(parse(text).toSpliced(index, 0, added));
  });
}

test('a new name is the only change', () => {
  for (const text of [LAYOUTS['a flow map'], LAYOUTS['a block map']])
    expect(retarget(text, { ...SAVE, name: 'Store' })).toBe(text.replace('Save', 'Store'));
});

test('a target that steps share through an anchor is changed at the anchor', () => {
  const text = '- { target: &save { role: button, name: Save } }\n- { target: *save }\n';
  expect(retarget(text, { ...SAVE, name: 'Store' }, 1)).toBe(text.replace('Save', 'Store'));
});

test('a key that a step gets by a merge is overridden in that step', () => {
  const text = '- &first { action: click, target: { role: button, name: Save } }\n- <<: *first\n';
  const changed = changeValue(text, [1, 'target'], SAVE, { name: 'Store' });
  expect(changed).toBe(`${text}  target: { name: Store }\n`);
});
