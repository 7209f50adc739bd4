// Turns a task's AgentResponseEvaluator into columns, ground truth and a check on the summary.
import {
  escapeRegex,
  formatOf,
  isRegex,
  mapValues,
  refuseOtherKeys,
  TYPES,
  Unsupported,
  whole,
  wordsCheck,
} from './values.mjs';

/** Every goal ends with this, so it gives nothing away. The benchmark asks its agents for the same two words. */
const HOW_TO_ANSWER = `Start your summary with two words, such as "NAVIGATE SUCCESS". \
The first is the kind of task: RETRIEVE (find information), NAVIGATE (show a page) or MUTATE (change something). \
The second is SUCCESS. If the task cannot be done, finish with the status failed, and make the second word \
NOT_FOUND_ERROR, ACTION_NOT_ALLOWED_ERROR, PERMISSION_DENIED_ERROR, DATA_VALIDATION_ERROR or UNKNOWN_ERROR.`;

const TEXT_FORMATS = ['string', 'location-name', 'distance', 'url'];
const COORDINATES = { properties: { latitude: { type: 'number' }, longitude: { type: 'number' } } };
/** The benchmark rounds its coordinates to five decimals. */
const DEGREES = '0.00001';

function numberSource(number) {
  const [units, decimals] = String(Number(number.toFixed(6))).split('.');
  return units.replace(/\B(?=(\d{3})+$)/g, ',?') + (decimals ? `\\.${decimals}0*` : '(?:\\.0+)?');
}

/** A column never converts units, so the check spells the distance in both. */
function distanceSource(text) {
  const [, amount, kilo] = /^([\d.]+) ?(k?)m$/i.exec(text) ?? [];
  if (!amount) throw new Unsupported(`The distance "${text}" is not in km or m.`);
  const metres = amount * (kilo ? 1000 : 1);
  return `${numberSource(metres / 1000)} ?(?:km|kilomet(?:er|re)s?)|${numberSource(metres)} ?(?:m|met(?:er|re)s?)`;
}

function urlSource(text) {
  const [, repository] = /^git@__SSH_HOST__:(.*)/.exec(text) ?? [];
  if (repository) return `(?:ssh://)?git@[^:/ ]+(?::\\d+/|[:/])${escapeRegex(repository)}`;
  return `${escapeRegex(text.replace(/\/$/, ''))}/?`;
}

function cellOf(value, format) {
  if (value === null || value === undefined || value === '') return null;
  if (format === 'distance') return { matches: whole([value].flat().map(distanceSource)) };
  if (format === 'url') return { matches: whole([value].flat().map(urlSource)) };
  if (!Array.isArray(value) && !isRegex(value)) return String(value);
  if (format in TYPES) throw new Unsupported(`A cell of the type ${format} cannot have alternatives.`);
  return wordsCheck(value);
}

/** Any cell may be empty or worked out, because to say which ones are would give part of the answer away. */
function columnOf(format) {
  if (!(format in TYPES) && !TEXT_FORMATS.includes(format))
    throw new Unsupported(`No column has the format ${format}.`);
  return { ...(TYPES[format] ?? { type: 'text', loose: true }), optional: true, derived: true };
}

/** Lists the schema's values by their paths. A table is flat, so a list inside an item becomes a row for each entry. */
function leavesOf(schema, path = []) {
  const { properties } = schema.format === 'coordinates' ? COORDINATES : schema;
  if (properties) {
    const leaves = Object.entries(properties).flatMap(([key, inner]) => leavesOf(inner, [...path, key]));
    return leaves.map((leaf) => ({ isDegrees: schema.format === 'coordinates', ...leaf }));
  }
  const isList = schema.type === 'array';
  return [{ name: path.join('_') || 'answer', path, isList, format: formatOf(isList ? schema.items : schema) }];
}

function rowsOf(item, leaves) {
  const valueOf = ({ path }) => path.reduce((value, key) => value?.[key], item);
  const isObject = typeof item === 'object' && item !== null && !Array.isArray(item);
  if (isObject !== leaves[0].path.length > 0) throw new Unsupported('Its answer does not fit its results_schema.');
  if (isObject)
    refuseOtherKeys(
      item,
      leaves.map(({ path }) => path[0]),
    );
  const [list, another] = leaves.filter(({ isList }) => isList);
  if (another) throw new Unsupported('Its answer has two lists in one item, which one table cannot hold.');
  const rowWith = (entry) =>
    Object.fromEntries(leaves.map((leaf) => [leaf.name, cellOf(leaf === list ? entry : valueOf(leaf), leaf.format)]));
  return (list ? valueOf(list) : [item]).map(rowWith);
}

export function convertAnswer(evaluator) {
  refuseOtherKeys(evaluator, ['evaluator', 'expected', 'results_schema', 'ordered']);
  refuseOtherKeys(evaluator.expected, ['task_type', 'status', 'retrieved_data', 'error_details']);
  const { task_type: type, status, retrieved_data: items } = evaluator.expected;
  const kind = type.toUpperCase();
  const expect = {
    status: status === 'SUCCESS' ? 'success' : ['failed', 'blocked'],
    answer: { matches: `^\\W*${kind}\\W+${status}\\b` },
  };
  if (kind !== 'RETRIEVE') return { kind, instructions: HOW_TO_ANSWER, expect, behaviour: [] };

  // A task with no answer has columns too, so that the agent cannot tell it from the others.
  const leaves = leavesOf(evaluator.results_schema.items ?? {});
  const byName = Object.fromEntries(leaves.map((leaf) => [leaf.name, leaf]));
  const columns = mapValues(byName, ({ format }) => columnOf(format));
  const list = leaves.find(({ isList }) => isList);
  const layout = list ? `one row for each of ${list.name}, with the other values repeated` : 'one row for each item';
  const instructions = `Return what you find as rows: ${layout}. ${HOW_TO_ANSWER}`;
  if (!items?.length) return { kind, instructions, columns, expect, behaviour: [{ noRows: true }] };

  expect.rows = items.flatMap((item) => rowsOf(item, leaves));
  if (evaluator.ordered) expect.ordered = true;
  const degrees = leaves.filter(({ isDegrees }) => isDegrees);
  if (degrees.length > 0) expect.tolerance = Object.fromEntries(degrees.map(({ name }) => [name, DEGREES]));
  return { kind, instructions, columns, expect, behaviour: [] };
}
