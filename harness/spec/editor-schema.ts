// The JSON Schemas that editors use for completion in specs and playbooks.
import { PlaybookSchema } from '../../agent/contract/playbook.ts';
import { HINTS } from './hints.ts';
import { SpecSchema } from './schema.ts';

type Json = Record<string, unknown>;

/** An editor sees 1 and true where the loader keeps the spelling, and it shows a hint for every key. */
function forEditors(shape: Json, path: string[] = []): Json {
  const copy = { ...shape };
  if (shape.type === 'string' && !shape.enum && !shape.const && !shape.pattern)
    copy.type = ['string', 'number', 'boolean'];
  if (shape.anyOf) copy.anyOf = (shape.anyOf as Json[]).map((branch) => forEditors(branch, path));
  for (const key of ['items', 'additionalProperties'])
    if (typeof shape[key] === 'object') copy[key] = forEditors(shape[key] as Json, path);
  if (!shape.properties) return copy;

  const properties = shape.properties as Record<string, Json>;
  const owner = (properties.action?.const as string | undefined) ?? path.at(-1);
  const described = Object.entries(properties).map(([key, property]) => {
    const description = property.description ?? HINTS[`${owner}.${key}`] ?? HINTS[key];
    return [key, { ...forEditors(property, [...path, key]), description }];
  });
  return { ...copy, properties: Object.fromEntries(described) };
}

/** By file name. */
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
