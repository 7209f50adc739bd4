// The time of one trial of the invoices eval, beside a raw Playwright script and Playwright MCP.
import { beside, inTurn, skipped } from '../figures.mjs';
import { INVOICES, mcpFlow, NO_MCP, rawScript } from '../invoices.mjs';
import { mcpVersion, startMcp } from '../mcp.mjs';
import { passingTrial } from '../trial.mjs';

export async function* measureFlow(bench) {
  const trialWith = (task, screenshots) => () =>
    passingTrial({ ...INVOICES, task: { ...INVOICES.task, ...task } }, { screenshots }, bench);
  const unguarded = { allow: undefined, readOnly: undefined };
  const evidence = { evidence: ['screenshot'] };
  const guarded = trialWith({}, false);
  const times = await inTurn(
    {
      raw: () => rawScript(bench),
      plain: trialWith(unguarded, false),
      guarded,
      rawPictures: () => rawScript(bench, bench.scratch),
      pictures: trialWith({ ...unguarded, ...evidence }, true),
      guardedPictures: trialWith(evidence, true),
    },
    { rounds: 31, warmups: 2 },
  );
  const row = (how, ours, atMost) => beside(`Invoice trial, ${how}`, ours, 'raw script', times.raw, { atMost });
  yield row('no guards', times.plain, 1.25);
  yield row('guards', times.guarded, 1.25);
  yield row('screenshots, no guards', times.pictures, 1.3);
  yield row('screenshots, guards', times.guardedPictures, 1.3);
  yield beside('Invoice trial, screenshots, guards', times.guardedPictures, 'raw, screenshots', times.rawPictures);

  const work = 'Invoice trial, guards';
  if (!mcpVersion()) return yield skipped(`${work}, beside Playwright MCP`, NO_MCP);
  const mcp = await startMcp(bench.scratch);
  // Its only way to a fresh context restarts its browser, so that is left out of its time.
  async function before() {
    await mcp.call('browser_close');
    await mcp.call('browser_navigate', { url: 'about:blank' });
  }
  const contenders = { guarded, peer: { before, run: () => mcpFlow(mcp, bench) } };
  const { guarded: ours, peer } = await inTurn(contenders, { rounds: 3 }).finally(() => mcp.close());
  yield beside(work, ours, 'Playwright MCP', peer, { faster: 2 });
}
