// Starts one seeded episode of a MiniWoB++ task, and reads its reward.

export function prepare({ page, seed = '1', trialId }) {
  return page.evaluate(
    ([seed, trialId]) => {
      // The benchmark seeds with a number, which gives other problems than the same digits as text.
      Math.seedrandom(/^\d+$/.test(seed) ? Number(seed) : seed);
      // The spec's limits take the place of the page's ten seconds.
      core.EPISODE_MAX_TIME = 24 * 60 * 60 * 1000;
      core.startEpisodeReal();
      // The countdown would change the page every second.
      core.clearTimer();
      // A second episode would be a second try, so START now does nothing, and a reloaded page lacks this mark.
      core.startEpisodeReal = () => {};
      window.episodeOf = trialId;
      // A few tasks give an object that also holds the answer's fields.
      const said = core.getUtterance();
      return { instruction: said.utterance ?? said };
    },
    [seed, trialId],
  );
}

export async function check({ page, trialId }) {
  const [episodeOf, done, reward] = await page.evaluate(() => [
    window.episodeOf,
    window.WOB_DONE_GLOBAL,
    window.WOB_RAW_REWARD_GLOBAL,
  ]);
  if (episodeOf !== trialId) return { name: 'reward', score: 0, actual: 'The page was left or reloaded.' };
  if (!done) return { name: 'reward', score: 0, actual: 'The episode did not end.' };
  return { name: 'reward', score: Math.min(1, Math.max(0, reward || 0)), actual: reward };
}
