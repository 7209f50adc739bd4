// The JSON Schemas that editors use for completion in specs and playbooks.
import { PlaybookSchema } from './playbook-schema.ts';
import { SpecSchema } from './schema.ts';

type Json = Record<string, unknown>;

/** Hints for the keys of a spec whose schemas have no description. Each is listed as `parent.key`, or by key alone. */
const HINTS: Record<string, string> = {
  'columns.type': 'How cells are read and compared.',
  except: 'Writes that are let through.',
  method: 'Such as POST. The default is any.',
  url: 'Absolute, or relative to the start page.',
  limits: 'When the trial ends as a timeout.',
  'limits.steps': 'Turns of the planner. The default is 40.',
  usd: 'What the model may cost, in dollars.',
  userAgent: 'The User-Agent that the browser declares.',
  stop: 'End the trial as blocked.',
};

/** Adds a hint to every key. It also allows 1 or true for a text, because the loader reads those as they are spelt. */
function forEditors(shape: Json, path: string[] = []): Json {
  const copy = { ...shape };
  if (shape.type === 'string' && !shape.enum && !shape.const && !shape.pattern)
    copy.type = ['string', 'number', 'boolean'];
  if (shape.anyOf) copy.anyOf = (shape.anyOf as Json[]).map((branch) => forEditors(branch, path));
  for (const key of ['items', 'additionalProperties'])
    if (typeof shape[key] === 'object') copy[key] = forEditors(shape[key] as Json, path);
  if (!shape.properties) return copy;

  const properties = shape.properties as Record<string, Json>;
  const described = Object.entries(properties).map(([key, property]) => {
    const description = property.description ?? HINTS[`${path.at(-1)}.${key}`] ?? HINTS[key];
    return [key, { ...forEditors(property, [...path, key]), description }];
  });
  return { ...copy, properties: Object.fromEntries(described) };
}

/** Returns each schema under the name of its file. */
export function editorSchemas(): Record<string, Json> {
  const publish = (title: string, schema: Json) => ({
    $schema: 'http://json-schema.org/draft-07/schema#',
    title,
    ...forEditors(schema),
  });
  return {
    'eval.schema.json': publish('Proofrun eval', SpecSchema),
    'playbook.schema.json': publish('Proofrun playbook', PlaybookSchema),
  };
}
