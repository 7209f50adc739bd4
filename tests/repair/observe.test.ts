// `proofrun observe` as a tool for writing a playbook.
import { stringify } from 'yaml';
import { proofrun, writeFiles } from '../support/cli.ts';
import { expect, FINISH, test } from '../support/trial.ts';

const button = (name, number) => `<button onclick="fetch('/hit/${number}')">${name}</button>`;
const playbook = (steps) => `version: 2\nsource: scripted\nsteps:\n${steps.join('\n')}\n- ${JSON.stringify(FINISH)}\n`;

test('observe replays up to a step, and each target that it prints can be pasted', async ({ serve, trial }) => {
  const site = await serve({
    '/': '<a href=/list>List</a>',
    '/list': `${button('a, b: {{c}} *', 1)}${button('007', 2)}${button('Same', 3)}${button('Same', 4)}
      <table><tr><td>A-1<td>${button('Open', 5)}<tr><td>A-2<td>${button('Open', 6)}</table>`,
  });
  const spec = { task: { goal: 'Click.', url: site.url }, expect: { behaviour: [{ visited: '/list' }] } };
  const open = '- { action: click, target: { name: List } }';
  const files = { 'a.eval.yaml': stringify(spec), 'a.playbook.yaml': playbook([open, '- { action: back }']) };
  const cwd = writeFiles(test.info().outputPath(), files);
  const { code, output, stdout } = await proofrun(['observe', 'a.eval.yaml', '--step', '2'], { cwd });
  expect(code, output).toBe(0);

  const steps = stdout.match(/target: .*/g).map((line) => `- action: click\n  ${line}`);
  await trial(spec, { files: { 'a.playbook.yaml': playbook([open, ...steps]) } });
  expect(site.requests.flatMap(({ url }) => /^\/hit\/(\d)/.exec(url)?.[1] ?? []).join('')).toBe('123456');
});
