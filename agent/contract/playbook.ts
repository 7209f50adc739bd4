// A playbook: a run's actions in durable form. It holds the route, never the answer.
import { Type } from '@sinclair/typebox';
import { ACTION_SCHEMAS, type Action } from './action.ts';
import { closed, oneOf, optional } from './schema.ts';
import { TargetSchema } from './target.ts';

export type PlaybookStep = Action & { mayFail?: boolean };

export interface Playbook {
  version: 1;
  source: 'scripted' | 'recorded';
  model?: string;
  date?: string;
  steps: PlaybookStep[];
}

// An element number means something only in the observation that it came from.
const [, durable] = TargetSchema.anyOf;
const mayFail = optional(Type.Boolean({ description: 'Go on to the next step if this one fails.' }));

const steps = Object.values(ACTION_SCHEMAS).map(({ properties, required }) => {
  const targets = ['target', 'next']
    .filter((key) => key in properties)
    .map((key) => [key, (required as string[]).includes(key) ? durable : optional(durable)] as const);
  return closed({ ...properties, ...Object.fromEntries(targets), mayFail });
});

export const PlaybookSchema = Type.Unsafe<Playbook>(
  closed({
    version: Type.Literal(1),
    source: oneOf(['scripted', 'recorded'], "`recorded` only when a model's run wrote it."),
    model: optional(Type.String({ description: 'The model whose run was recorded.' })),
    date: optional(Type.String({ description: 'The day of the recording.' })),
    steps: Type.Array(Type.Union(steps), { minItems: 1 }),
  }),
);
