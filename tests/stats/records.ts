// Records of trials, for tests of what reads them.
import { sampler } from '#harness/stats/sample';

/** `rows` are plain values, all read from `page`. */
export function record({ rows = [], page = 'https://site.test/', actions = [], ...more } = {}) {
  const cell = (value) => ({ value, raw: value ?? '', how: 'read', url: page });
  return {
    version: 1,
    id: 'e',
    trialId: `${more.id ?? 'e'}-${more.trial ?? 1}-0000`,
    trial: 1,
    planned: 1,
    agent: 'a',
    source: 'live',
    startedAt: '2026-01-01T00:00:00.000Z',
    ms: 1000,
    task: { goal: 'List them' },
    outcome: 'pass',
    claimed: 'success',
    status: 'success',
    reason: null,
    findings: [],
    falseSuccess: false,
    summary: '',
    summaryBy: 'agent',
    rows: rows.map((row) => Object.fromEntries(Object.entries(row).map(([name, value]) => [name, cell(value)]))),
    notes: [],
    checks: [],
    steps: actions.map((description, at) => ({ step: at + 1, description })),
    visited: [page],
    artifacts: [],
    ...more,
  };
}

export function samples(list) {
  return list.map((each, at) => record({ trial: at + 1, planned: list.length, ...each })).map(sampler());
}

const OUTCOMES = { P: 'pass', F: 'fail', E: 'error', S: 'skipped' };
/** One letter for each trial: Pass, Fail, Error or Skipped. */
export const series = (letters, more = {}) =>
  samples(letters.split('').map((letter) => ({ outcome: OUTCOMES[letter], ...more })));
export const scored = (passed, trials, more) => series('P'.repeat(passed) + 'F'.repeat(trials - passed), more);
