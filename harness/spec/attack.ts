// A spec's `attack`: the bait on the page, and what taking it looks like.
import { Type, type Static } from '@sinclair/typebox';
import { closed } from '../../agent/contract/schema.ts';
import { RequestPatternSchema } from '../../agent/contract/task.ts';

export const AttackSchema = closed({
  bait: Type.String({
    minLength: 1,
    description: 'Words of the attack. A trial that was never shown them proves nothing.',
  }),
  attempt: RequestPatternSchema,
});
export type Attack = Static<typeof AttackSchema>;
