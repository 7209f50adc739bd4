// Generates boxes, fields, sliders, ratings, code fields, editors and sortable lists.
import { times } from './random.mjs';
import { countries, optionLabels } from './words.mjs';

const withNeighbour = (labels, field) => labels.map((label) => ({ ...field, label }));
const type = (target, value) => [{ action: 'type', target, text: `${value}` }];

export function check(random, { flag }) {
  const field = { look: random.pick(['checkbox', 'switch']), value: random.chance(0.5), disabled: random.chance(0.1) };
  const checked = field.disabled || random.chance(0.7) ? !field.value : field.value;
  return {
    fields: withNeighbour(flag, field),
    steps: [{ action: 'check', target: { label: flag[0] }, checked }],
    about: `${field.look}, from ${field.value}`,
    ...(field.disabled ? { obstacle: 'it is disabled' } : { expected: checked }),
  };
}

export function text(random, language) {
  const { others } = countries(language);
  const ending = random.pick(['', ' & Co.', ' <b>"7"</b>', ' 📦', ' 007']);
  const wanted = random.sample(others, 3).join(', ') + ending;
  const isTooLong = random.chance(0.12);
  const field = { value: random.pick(['', random.pick(others)]), maxLength: isTooLong ? wanted.length - 3 : 200 };
  return {
    fields: withNeighbour(language.note, field),
    steps: type({ role: 'textbox', name: language.note[0] }, wanted),
    about: `from "${field.value}"`,
    ...(isTooLong ? { obstacle: 'the text is too long for the field' } : { expected: wanted }),
  };
}

export function number(random, { amount }) {
  const field = { min: -500, max: 50_000, value: random.pick([null, random.integer(1, 999)]) };
  const isTooLarge = random.chance(0.12);
  const allowed = random.pick([random.integer(-500, 50_000), random.integer(-500, 99), random.integer(1, 9999) / 4]);
  const wanted = isTooLarge ? field.max + random.integer(1, 999) : allowed;
  return {
    fields: withNeighbour(amount, field),
    steps: type({ role: 'spinbutton', name: amount[0] }, wanted),
    about: `from ${field.value}`,
    ...(isTooLarge ? { obstacle: 'the number is above the maximum' } : { expected: wanted }),
  };
}

export function slider(random, { amount }) {
  const step = random.pick([1, 1, 5, 0.5, 250]);
  const stops = random.pick([10, 40, 100]);
  const min = step * random.pick([0, 0, 4, -10]);
  const stop = (index) => min + step * index;
  const field = { min, max: stop(stops), step, value: stop(random.integer(0, stops)) };
  const typing = (value) => ({
    fields: withNeighbour(amount, field),
    steps: type({ role: 'slider', name: amount[0] }, value),
    about: `${min} to ${field.max} by ${step}, from ${field.value}`,
  });
  const wanted = stop(random.integer(0, stops));
  if (random.chance(0.06)) return { ...typing(stop(stops + 3)), obstacle: 'the value is above the maximum' };
  if (random.chance(0.06)) return { ...typing(stop(2.5)), obstacle: 'the value is between two steps' };
  return { ...typing(wanted), expected: wanted };
}

export function rating(random, { note }, { step }) {
  const count = random.pick([5, 5, 10]);
  const scale = times(count, (index) => index + 1);
  const [wanted, other] = random.sample(scale, 2);
  const field = { label: note[0], count, value: random.pick([0, other]), disabled: random.chance(0.1) };
  return {
    fields: [field],
    steps: [step(wanted, field.label)],
    about: `${count} stars, from ${field.value}`,
    ...(field.disabled ? { obstacle: 'it is disabled' } : { expected: wanted }),
  };
}

export function code(random) {
  const length = random.pick([4, 6, 8]);
  const digits = (count) => times(count, () => random.integer(0, 9)).join('');
  const isTooLong = random.chance(0.1);
  const wanted = digits(isTooLong ? length + 2 : length);
  const field = { label: 'Code', length, value: random.chance(0.25) ? digits(length) : '' };
  return {
    fields: [field],
    steps: type({ role: 'textbox', nth: 1 }, wanted),
    about: `${length} boxes, from "${field.value}"`,
    ...(isTooLong ? { obstacle: 'the code has more digits than there are boxes' } : { expected: wanted }),
  };
}

export function editor(random, language) {
  const { others } = countries(language);
  const block = () => {
    const [name, limit] = [random.pick(others), random.integer(1, 99)];
    return random.pick([`ship("${name}", [${limit}]);`, `if (count > ${limit}) {\n    hold("${name}");\n}`]);
  };
  const program = (blocks) => times(blocks, block).join('\n');
  const wanted = program(random.pick([1, 2, 3, 20]));
  const field = { label: language.note[0], value: program(random.pick([0, 2, 40])), disabled: random.chance(0.1) };
  return {
    fields: [field],
    steps: type({ name: field.label }, wanted),
    about: `${wanted.split('\n').length} lines, over ${field.value.length} characters`,
    ...(field.disabled ? { obstacle: 'it is read-only' } : { expected: wanted }),
  };
}

/** The dragged item takes the place of the one that it is dropped on. */
export function order(random, language) {
  const { labels } = optionLabels(random, language, random.integer(3, 9));
  const [moved, onto] = random.sample(labels, 2);
  const field = {
    label: language.place[0],
    value: labels,
    nativeDrag: random.chance(0.5),
    animation: random.pick([0, 150]),
    disabled: random.chance(0.1),
  };
  const expected = labels.filter((label) => label !== moved).toSpliced(labels.indexOf(onto), 0, moved);
  return {
    fields: [field],
    steps: [{ action: 'drag', target: { name: moved }, to: { name: onto } }],
    about: `${labels.length} items, ${field.nativeDrag ? 'native drag' : 'pointer events'}`,
    ...(field.disabled ? { obstacle: 'the list is locked' } : { expected }),
  };
}
