// Included files, their variables, and steps that are left out.
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { fillPlaybook } from '#harness/spec/fill-playbook';
import { loadPlaybook, playbookHash } from '#harness/spec/playbook';
import { writeFiles } from '../support/cli.ts';

const FINISH = '{ action: finish, status: success }';
const list = (...steps) => steps.map((step) => `- ${step}\n`).join('');
const type = (text, more = '') => `{ action: type, target: { label: A }, text: '${text}'${more} }`;

/** The first step is on line 4. */
function save(steps, files = {}) {
  const playbook = `version: 2\nsource: scripted\nsteps:\n${list(...steps)}`;
  return join(writeFiles(test.info().outputPath(), { 'a.playbook.yaml': playbook, ...files }), 'a.playbook.yaml');
}
const load = (steps, files) => loadPlaybook(save([...steps, FINISH], files));
const typed = (playbook, vars = {}, secrets = []) =>
  fillPlaybook(playbook, { vars, secrets }).steps.flatMap(({ text }) => text ?? []);

test('with sets variables for the included steps only, and each path is relative to its own file', () => {
  const playbook = load(["{ include: lib/b.yaml, with: { user: '{{user}}-b', pin: 007 } }", type('{{user}}')], {
    'lib/b.yaml': list(type('{{user}}'), "{ include: c.yaml, with: { user: '{{user}}-c' } }"),
    'lib/c.yaml': list(type('{{user}} {{pin}} {{seed}}')),
  });
  expect(typed(playbook, { user: 'a', seed: '1' })).toEqual(['a-b', 'a-b-c 007 1', 'a']);
});

test('a value that passes through with is not filled in again, and one secret can stand for another', () => {
  const playbook = load(["{ include: b.yaml, with: { note: '{{text}}', password: '{{admin}}' } }"], {
    'b.yaml': list(type('{{note}}'), type('{{password}}')),
  });
  expect(typed(playbook, { text: '{{x}}', x: 'no' }, ['password', 'admin'])).toEqual(['{{x}}', '{{admin}}']);
});

test('if leaves out a step or a whole file when it is empty, false, no or 0', () => {
  const playbook = load([type('a', ", if: '{{on}}'"), "{ include: b.yaml, if: '{{on}}' }", type('c', ', if: false')], {
    'b.yaml': list(type('{{b}}')),
  });
  for (const on of ['', ' ', 'FALSE', 'No', '0']) expect(typed(playbook, { on })).toEqual([]);
  for (const on of ['true', 'yes', '1', 'Oslo']) expect(typed(playbook, { on, b: 'b' })).toEqual(['a', 'b']);
});

test('a finish with an if ends the playbook early, and cannot be its last step', () => {
  const early = "{ action: finish, status: success, if: '{{done}}' }";
  expect(typed(load([early, type('a')]), { done: 'yes' })).toEqual([]);
  expect(typed(load([early, type('a')]), { done: 'no' })).toEqual(['a']);
  expect(() => loadPlaybook(save([early]))).toThrow('no `if` may leave it out');
});

test('an error names the included file, its line, and where it was included', () => {
  const including = (step) => load(['{ include: b.yaml }'], { 'b.yaml': list('{ action: back }', step) });
  const at = (words) => new RegExp(`b\\.yaml:2.*${words}.*\\n  included from .*a\\.playbook\\.yaml:4$`);
  expect(() => including('{ action: clik }')).toThrow(at('Did you mean "click"'));
  expect(() => including('{ action: click, target: 7 }')).toThrow(at('element number'));
  expect(() => including('{ include: c.yaml }')).toThrow(at('no such file'));
  expect(() => including('{ action: wait, response: PSOT /a }')).toThrow(at('not one HTTP method'));
  expect(() => typed(including(type('{{user}}')))).toThrow(at('has no value'));
  expect(() => typed(including(type('a', ", if: '{{user}}'")))).toThrow(at('has no value'));
});

test('an expression in if, and a name in with that the file does not use, are refused', () => {
  for (const condition of ['rush', "'{{n}} > 1'", "'!{{rush}}'"])
    expect(() => load([type('a', `, if: ${condition}`)])).toThrow(/:4:.*no expressions/);
  const files = { 'b.yaml': list(type('{{user}}')) };
  expect(() => load(['{ include: b.yaml, with: { usr: a } }'], files)).toThrow(/:4:.*Did you mean "user"/);
});

test('a cycle is an error, even through a link, and so are includes that multiply', () => {
  const files = { 'b.yaml': list('{ include: c.yaml }'), 'c.yaml': list('{ include: again/b.yaml }') };
  const file = save(['{ include: b.yaml }', FINISH], files);
  symlinkSync('.', join(file, '../again'));
  expect(() => loadPlaybook(file)).toThrow(/c\.yaml:1:.*cycle: .*b\.yaml includes .*c\.yaml includes .*b\.yaml/);

  const fifty = (step) => list(...Array(50).fill(step));
  const many = { 'b.yaml': fifty('{ include: c.yaml }'), 'c.yaml': fifty('{ action: back }') };
  expect(() => load(['{ include: b.yaml }'], many)).toThrow('limit of 2000 included steps');
});

test("a playbook's hash changes with a file that it includes", () => {
  const files = (text) => ({ 'b.yaml': list('{ include: c.yaml }'), 'c.yaml': list(type(text)) });
  const hash = (text) => playbookHash(save(['{ include: b.yaml }', FINISH], files(text)));
  expect(hash('a')).toBe(hash('a'));
  expect(hash('a')).not.toBe(hash('b'));
});
