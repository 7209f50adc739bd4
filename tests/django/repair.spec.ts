// `proofrun repair` on a copy of the suite, after a redesign and after a bug. The model is a script on loopback.
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { playwright, proofrun } from '../support/cli.ts';
import { call, startModel } from '../support/model.ts';
import { EVALS, startShop } from './shop.mjs';

function scriptedMender({ all, control }) {
  const failed = JSON.parse(/The step that failed:\n(.*)/.exec(all)[1]);
  if (failed.action === 'click') return call('click', { target: control('Enter') });
  if (failed.action === 'type') return call('type', { target: control('Units:'), text: 'anything' });
  return call('collect', { headers: { ...failed.headers, price: 'Price each' } });
}

async function suiteAfter(...changes) {
  const folder = test.info().outputPath('evals');
  cpSync(join(import.meta.dirname, 'evals'), folder, { recursive: true });
  const [shop, model] = await Promise.all([startShop(...changes), startModel(scriptedMender)]);
  const specs = EVALS.map((name) => join(folder, `${name}.yaml`));
  const env = {
    SHOP_URL: shop.url,
    SHOP_EVALS: folder,
    PROOFRUN_REPORTS: test.info().outputPath('reports'),
    TEST_OUTPUT: test.info().outputPath('results'),
  };
  return {
    model,
    lines: () => readdirSync(folder).flatMap((name) => readFileSync(join(folder, name), 'utf8').split('\n')),
    run: () => playwright(['test', '-c', 'tests/django', '--project', 'evals'], { env }),
    repair: () =>
      proofrun(['repair', ...specs, '--url', shop.url, '--model', 'anthropic', '--write'], { env: model.env }),
    close() {
      shop.stop();
      model.close();
    },
  };
}

test('after three renames, repair changes three lines and the suite is green', async () => {
  const suite = await suiteAfter('redesign');
  const before = suite.lines();
  const { code, output } = await suite.repair();
  console.log(output);
  expect(code).toBe(0);
  expect(suite.model.seen).toHaveLength(3);
  const after = suite.lines();
  expect(after).toHaveLength(before.length);
  expect(after.filter((line, at) => line !== before[at])).toEqual([
    expect.stringContaining('Units:'),
    expect.stringContaining('Price each'),
    expect.stringContaining('Enter'),
  ]);
  const green = await suite.run();
  expect(green.code, green.output).toBe(0);
  suite.close();
});

for (const changes of [['bug'], ['bug', 'redesign']])
  test(`after a ${changes.join(' and a ')}, repair exits 1 and changes nothing`, async () => {
    const suite = await suiteAfter(...changes);
    const before = suite.lines();
    const { code, output } = await suite.repair();
    console.log(output);
    expect(code).toBe(1);
    expect(output).toContain('create fails, and this is not a stale playbook');
    expect(suite.lines()).toEqual(before);
    suite.close();
  });
