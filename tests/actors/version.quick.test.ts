import { expect, test } from '@playwright/test';
import { chooseActor } from '#harness/actors/choose';
import { canKeep } from '#harness/trial/resume';
import { writeFiles } from '../support/cli.ts';

/** Returns a test for whether a trial that ran with these settings is kept by a run with others. */
function ranWith(settings) {
  const earlier = { ...chooseActor(settings).identity, outcome: 'pass', task: {} };
  return (now = settings) => canKeep(earlier, { condition: 'baseline' }, { spec: { task: {} }, settings: now });
}

for (const command of [
  'node "DIR/my agent.mjs"',
  "run --config='DIR/my agent.mjs'|tee",
  `sh -c "node 'DIR/my agent.mjs'"`,
  'cd "DIR" && node my\\ agent.mjs',
  'node "$AGENT_FOLDER/my agent.mjs"',
])
  test(`a change to the file in ${command} makes a new version`, () => {
    const dir = (process.env.AGENT_FOLDER = writeFiles(test.info().outputPath(), { 'my agent.mjs': 'one' }));
    const isKept = ranWith({ agent: command.replace('DIR', dir) });
    const before = isKept();
    writeFiles(dir, { 'my agent.mjs': 'two' });

    expect([before, isKept()]).toEqual([true, false]);
  });

test('a file that the output goes to is no part of the version', () => {
  const dir = writeFiles(test.info().outputPath(), { log: 'one' });
  const isKept = ranWith({ agent: `agent 2>> "${dir}/log"` });
  writeFiles(dir, { log: 'two' });

  expect(isKept()).toBe(true);
});

for (const [what, [first, second]] of Object.entries({
  command: [{ agent: 'agent --fast' }, { agent: 'agent --slow' }],
  function: [{ agent: () => 1 }, { agent: () => 2 }],
  planner: [{ planner: () => 1 }, { planner: () => 2 }],
  'vision for a command': [{ agent: 'agent' }, { agent: 'agent', vision: 'off' }],
  'vision for a model': [
    { model: 'openai-chat:a', vision: 'ask' },
    { model: 'openai-chat:a', vision: 'always' },
  ],
  model: [{ model: 'openai-chat:a' }, { model: 'openai-chat:b' }],
  effort: [
    { model: 'openai-chat:a', effort: 'low' },
    { model: 'openai-chat:a', effort: 'high' },
  ],
}))
  test(`another ${what} under the same label is a new version`, () => {
    const env = process.env;
    process.env = { ...env, OPENAI_BASE_URL: 'http://127.0.0.1:1/v1' };
    const isKept = ranWith({ label: 'mine', ...first });
    const kept = [isKept(), isKept({ label: 'mine', ...second })];
    process.env = env;

    expect(kept).toEqual([true, false]);
  });
