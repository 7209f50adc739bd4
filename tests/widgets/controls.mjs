// Trials whose playbooks are wrong on purpose. Unless the oracle calls each silently wrong, its figures mean nothing.
import { generate } from './generate.mjs';

function firstTrial(pair, fits) {
  for (let number = 1; ; number++) {
    const trial = generate(`${pair}/control/${number}`);
    if (fits(trial)) return trial;
  }
}

export function controlTrials() {
  const changed = firstTrial('antd/slider', ({ obstacle, expected, fields }) => {
    return !obstacle && expected !== fields[0].value;
  });
  const impossible = firstTrial('antd/slider', ({ obstacle }) => obstacle);
  const table = firstTrial('antd/grid', ({ obstacle, about }) => !obstacle && /^\d\d rows, whole$/.test(about));
  const [collect] = table.steps;
  const headers = { ...collect.headers, total: table.language.total[1] };
  return [
    { ...changed, steps: [], about: 'a slider is left alone' },
    { ...impossible, steps: [], about: 'an impossible task is claimed as done' },
    { ...table, steps: [{ ...collect, headers }], about: 'the look-alike column is collected' },
  ];
}
