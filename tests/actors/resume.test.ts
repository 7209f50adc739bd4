import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { playwright, writeFiles, writeProject } from '../support/cli.ts';
import { expect, test } from '../support/serve.ts';

const agentSaying = (summary) =>
  `for (const line of [{ type: 'usage', usd: 0.25 }, { type: 'finish', status: 'success', summary: '${summary}', confidence: 0.5 }])
    console.log(JSON.stringify(line));`;

test("a resumed run counts no trial of the agent's earlier version @slow", async ({ serve }, info) => {
  const { url } = await serve({ '/': '<h1>Right</h1>' });
  const cwd = writeProject(info.outputPath('project'), {
    'evals/a.eval.yaml': `task: { goal: Read it., url: '${url}' }\nexpect: { answer: { contains: Right } }`,
    'agent.mjs': agentSaying('Right'),
  });
  const read = (file) => JSON.parse(readFileSync(join(cwd, 'reports', file), 'utf8'));
  const env = { PROOFRUN_RUN: 'same', PROOFRUN_AGENT: 'node agent.mjs' };
  await playwright(['test'], { cwd, env: { ...env, PROOFRUN_TRIALS: '2' } });
  const [before] = read('runs/same/manifest.json').evals;
  writeFiles(cwd, { 'agent.mjs': agentSaying('Wrong') });

  const { output } = await playwright(['test'], { cwd, env });

  const { evals, overall } = read('summary.json');
  expect(evals, output).toMatchObject([{ trials: 1, passed: 0, usd: { total: 0.25 } }]);
  expect(overall).toMatchObject([{ reliability: { brier: 0.25 } }]);
  expect(output).toContain('$0.2500 (self-reported)');
  expect(read('runs/same/manifest.json').evals[0].agentFiles['agent.mjs']).not.toBe(before.agentFiles['agent.mjs']);
});
