// Prints the results, and decides whether they pass.
import { LIBRARIES } from './libraries.mjs';

const LEAST_RIGHT = 0.95;
const VERDICTS = { right: 'right', refused: 'refused', wrong: 'silently wrong', error: 'error' };
const MOST_CHARACTERS = 400;

const count = (results, verdict) => results.filter((result) => result.verdict === verdict).length;
const isNew = ({ trial }) => LIBRARIES[trial.library].isNew;

export function describe({ trial, verdict, message }) {
  const about = [trial.language.locale, trial.about, trial.obstacle].filter(Boolean).join('; ');
  return `${VERDICTS[verdict]}: ${trial.id} (${about})\n    ${message.replace(/\s+/g, ' ').slice(0, MOST_CHARACTERS)}`;
}

function tableLine(name, cells) {
  return name.padEnd(28) + cells.map((cell) => String(cell).padStart(16)).join('');
}

function groupsBy(results, nameOf) {
  const names = [...new Set(results.map(nameOf))].sort((a, b) => a.localeCompare(b));
  return names.map((name) => [name, results.filter((result) => nameOf(result) === name)]);
}

function section(title, groups) {
  const lines = groups
    .filter(([, group]) => group.length > 0)
    .map(([name, group]) => tableLine(name, [group.length, ...Object.keys(VERDICTS).map((key) => count(group, key))]));
  return [tableLine(title, ['trials', ...Object.values(VERDICTS)]), ...lines].join('\n');
}

export function table(results) {
  const library = (result) => result.trial.library + (isNew(result) ? ' (new)' : '');
  const totals = [
    ['Known libraries', results.filter((result) => !isNew(result))],
    ['New libraries', results.filter(isNew)],
    ['Tasks that can be done', results.filter(({ trial }) => !trial.obstacle)],
    ['Tasks to refuse', results.filter(({ trial }) => trial.obstacle)],
    ['All', results],
  ];
  return [
    section(
      'Library and kind',
      groupsBy(results, ({ trial }) => `${trial.library}/${trial.kind}`),
    ),
    section('Library', groupsBy(results, library)),
    section(
      'Kind',
      groupsBy(results, ({ trial }) => trial.kind),
    ),
    section('Totals', totals),
  ].join('\n\n');
}

/** An error fails the run too, because it may hide a wrong result. */
export function conclude(results) {
  const [right, wrong, errors] = ['right', 'wrong', 'error'].map((verdict) => count(results, verdict));
  const share = right / results.length;
  const passed = wrong === 0 && errors === 0 && share >= LEAST_RIGHT;
  const figures = `${right} of ${results.length} right (${(share * 100).toFixed(1)}%), ${wrong} silently wrong, ${errors} errors`;
  const rule = `A pass needs ${LEAST_RIGHT * 100}% right, none silently wrong and no error.`;
  return { passed, text: passed ? `Passed: ${figures}.` : `Failed: ${figures}. ${rule}` };
}
