// Makes a trial from its id, LIBRARY/KIND/SEED/NUMBER. Nothing else goes in, so an id is enough to run it again.
//
// A generator returns:
//   fields    the widgets to draw. The playbook acts on the first.
//   steps     what a user would write.
//   expected  the first widget's value afterwards, or the rows. It is absent if no result could be right.
//   obstacle  why a refusal is right, if it is.
//   columns   the task's columns, if it collects rows.
//   about     a few words on the configuration, for the report.
import { multi, select } from './choices.mjs';
import { grid } from './grids.mjs';
import { check, code, editor, number, order, rating, slider, text } from './inputs.mjs';
import { LIBRARIES } from './libraries.mjs';
import { randomFrom, times } from './random.mjs';
import { LANGUAGES } from './words.mjs';

const GENERATORS = { select, multi, check, text, number, slider, rating, code, editor, order, grid };
/** These kinds have the most configurations, so they get more of the trials. */
const TURNS = { select: 2, multi: 2, grid: 3 };

export const PAIRS = Object.entries(LIBRARIES).flatMap(([library, { kinds }]) =>
  Object.keys(kinds).map((kind) => ({ library, kind, name: `${library}/${kind}` })),
);

/** The pairs take turns, so a longer run with the same seed begins with the trials of a shorter one. */
export function trialIds(pairs, seed, count) {
  const round = pairs.flatMap(({ name, kind }) => times(TURNS[kind] ?? 1, () => name));
  const counts = {};
  return times(count, (index) => {
    const name = round[index % round.length];
    counts[name] = (counts[name] ?? 0) + 1;
    return `${name}/${seed}/${counts[name]}`;
  });
}

export function generate(id) {
  const [library, kind] = id.split('/');
  const random = randomFrom(id);
  const language = random.pick([LANGUAGES[0], ...LANGUAGES]);
  const task = GENERATORS[kind](random, language, LIBRARIES[library].kinds[kind]);
  const save = { action: 'click', target: { role: 'button', name: language.save } };
  const steps = task.columns ? task.steps : [...task.steps, save];
  return { ...task, id, library, kind, language, steps, neighbourFirst: random.chance(0.5) };
}
