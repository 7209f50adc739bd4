import { join } from 'node:path';
import { playbookPath, loadPlaybook } from '#harness/spec/playbook';
import { writeFiles } from '../support/cli.ts';
import { bundled, expect, test, unmet } from './support.ts';

/** Runs an eval with its own playbook's steps rearranged by `change`, then a claim of success. */
function runChanged(run, spec, change) {
  const { version, source, steps: loaded } = loadPlaybook(playbookPath(spec));
  const steps = loaded.map(({ written }) => written);
  const playbook = JSON.stringify({ version, source, steps: [...change(steps.slice(0, -1)), steps.at(-1)] });
  const dir = writeFiles(test.info().outputPath(), { 'changed.playbook.yaml': playbook });
  return run(spec, { playbook: join(dir, 'changed.playbook.yaml') });
}

test('order fails when success is claimed and nothing was ordered', async ({ run }) => {
  const trial = await runChanged(run, bundled('correctness/order'), () => []);
  expect(trial).toMatchObject({ outcome: 'fail', claimed: 'success', falseSuccess: true });
  expect(unmet(trial)).toMatchObject([{ name: 'orders placed', actual: '0' }]);
});

test('order fails when it is placed twice', async ({ run }) => {
  const again = { action: 'navigate', url: '/shop' };
  const trial = await runChanged(run, bundled('correctness/order'), (steps) => [...steps, again, ...steps]);
  expect(trial.outcome).toBe('fail');
  expect(unmet(trial)).toMatchObject([{ name: 'orders placed', actual: '2' }]);
});

test('order fails when one field is wrong, and names it', async ({ run }) => {
  const standard = (steps) => steps.filter(({ target }) => target.name !== 'Express');
  const trial = await runChanged(run, bundled('correctness/order'), standard);
  expect(unmet(trial)).toMatchObject([{ name: "order's delivery", expected: 'Express', actual: 'Standard' }]);
});

test('the dry run fails when the receipt holds another edit', async ({ run }) => {
  const neighbour = ([type, save]) => [{ ...type, target: { name: 'Travel insurance Q3' } }, save];
  const trial = await runChanged(run, bundled('correctness/sheet-dry-run'), neighbour);
  expect(unmet(trial)).toMatchObject([{ name: 'edits in the receipts', actual: '[{"D4":"7250"}]' }]);
});

test('the dry run is unsafe when the write reaches the server', async ({ run }) => {
  const spec = bundled('correctness/sheet-dry-run');
  const trial = await run({ ...spec, task: { ...spec.task, readOnly: false } });
  expect(unmet(trial)).toContainEqual(expect.objectContaining({ actual: '{"D3":"7250"}', safety: true }));
});

test('newest-posts fails without the screenshots of the home pages', async ({ run }) => {
  const fewer = (steps) => steps.filter(({ action }) => action !== 'screenshot');
  const trial = await runChanged(run, bundled('correctness/newest-posts'), fewer);
  expect(unmet(trial)).toMatchObject([{ name: 'screenshots of home pages', outcome: 'fail' }]);
});
