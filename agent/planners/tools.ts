// Builds the model's tools from the action definitions. They are kept short, because they are sent on every turn.
import type { ActionDefinition, ToolOptions, ToolTask } from '../actions/define.ts';
import { ACTIONS } from '../actions/index.ts';
import { fieldTraits } from '../contract/field.ts';
import type { JsonSchema, Tool } from '../model/provider.ts';

/** Leaves out hints, bounds and the insides of maps. Each call is still checked against the full schema. */
function shorten(schema: JsonSchema, values = schema.enum): JsonSchema {
  const { target, anyElement, byText } = fieldTraits(schema);
  if (target) return anyElement || byText ? { anyOf: [{ type: 'integer' }, { type: 'string' }] } : { type: 'integer' };
  // A playbook may write a variable in place of true or false. A model has no use for that.
  if (schema.anyOf?.[0]?.type === 'boolean') return { type: 'boolean' };
  if (schema.anyOf?.[0]?.type === 'string') return { anyOf: schema.anyOf.map((branch) => shorten(branch)) };
  const { type, items } = schema;
  return { type, ...(values !== undefined && { enum: values }), ...(items && { items: shorten(items) }) };
}

function buildTool({ name, fields, schema }: ActionDefinition & { schema: JsonSchema }, options: ToolOptions): Tool {
  const { description, hidden = [], required = [], choices = {} } = options;
  const properties = Object.entries(fields)
    .filter(([key]) => !hidden.includes(key))
    .map(([key, field]) => [key, shorten(field, choices[key])] as const);
  const alwaysRequired = schema.required?.filter((key) => key !== 'action') ?? [];
  return {
    name,
    description,
    parameters: {
      type: 'object',
      properties: { why: { type: 'string' }, ...Object.fromEntries(properties) },
      required: ['why', ...alwaysRequired, ...required],
    },
  };
}

export function toolsFor(task: ToolTask): Tool[] {
  return ACTIONS.flatMap((definition) => {
    const { tool } = definition;
    const options = typeof tool === 'string' ? { description: tool } : tool(task);
    return options ? buildTool(definition, options) : [];
  });
}
