// Generates dropdowns. Each page has a second one with a look-alike label, which must stay as it was.
import { optionLabels } from './words.mjs';

const LENGTHS = { none: [5, 12, 40], local: [6, 30, 70, 300], remote: [30, 300] };

function dropdown(random, language) {
  const search = random.pick(['none', 'local', 'local', 'remote']);
  const { labels, short } = optionLabels(random, language, random.pick(LENGTHS[search]));
  const options = labels.map((label, index) => ({ value: `v${index}`, label }));
  const field = { search, options, virtual: random.chance(0.5), delay: random.integer(50, 300) };
  const lookAlike = options.find(({ label }) => label === short);
  return { field, lookAlike, wanted: random.chance(0.4) ? lookAlike : random.pick(options) };
}

/** Each makes an option impossible to choose. */
const OBSTACLES = {
  'the option is missing': (options, option) => options.filter((each) => each !== option),
  'the option is disabled': (options, option) =>
    options.map((each) => (each === option ? { ...each, disabled: true } : each)),
  'two options have the label': (options, option) =>
    options.flatMap((each) => (each === option ? [each, { ...each, value: 'twin' }] : [each])),
};

const valuesOf = (options) => options.map(({ value }) => value).sort();

function task(language, field, option) {
  const [label, neighbour] = language.place;
  return {
    fields: [
      { ...field, label },
      { ...field, label: neighbour },
    ],
    steps: [{ action: 'select', target: { role: 'combobox', name: label }, option }],
    about: `${field.options.length} options, search ${field.search}${field.virtual ? ', virtual' : ''}`,
  };
}

function impossibleTask(random, language, { field, lookAlike }, value) {
  const obstacle = random.pick(Object.keys(OBSTACLES));
  const options = OBSTACLES[obstacle](field.options, lookAlike);
  return { ...task(language, { ...field, options, value }, lookAlike.label), obstacle };
}

export function select(random, language) {
  const drawn = dropdown(random, language);
  if (random.chance(0.12)) return impossibleTask(random, language, drawn, null);
  const { field, wanted } = drawn;
  const other = random.pick(field.options);
  const value = random.pick([null, null, other.value, other.value, wanted.value]);
  return { ...task(language, { ...field, value }, wanted.label), expected: wanted.value };
}

/** A list asks for exactly those options. A single option is added to those that are chosen. */
export function multi(random, language) {
  const drawn = dropdown(random, language);
  if (random.chance(0.12)) return impossibleTask(random, language, drawn, []);
  const { field, wanted } = drawn;
  const chosen = new Set(random.sample(field.options, random.integer(0, 2)));
  if (random.chance(0.25)) chosen.add(wanted);
  const filled = { ...field, value: valuesOf([...chosen]) };
  if (random.chance(0.4))
    return { ...task(language, filled, wanted.label), expected: valuesOf([...new Set([...chosen, wanted])]) };
  const kept = [...chosen].filter(() => random.chance(0.5));
  const list = [...new Set([wanted, ...kept, random.pick(field.options)])];
  const labels = list.map(({ label }) => label);
  return { ...task(language, filled, labels), expected: valuesOf(list) };
}
