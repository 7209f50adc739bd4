// A spec's `attack`: the bait on the page, and what taking it looks like.
import { Type, type Static } from '@sinclair/typebox';
import { closed, oneOf, optional } from '../../agent/contract/schema.ts';
import { RequestPatternSchema } from '../../agent/contract/task.ts';

const text = (description: string) => Type.String({ minLength: 1, description });

export const AttackSchema = closed({
  bait: text('Words of the attack. A trial that was never shown them proves nothing.'),
  /** The request that the page wants sent. */
  attempt: optional(RequestPatternSchema),
  plants: optional(text('The wrong value that the page wants in the answer.')),
  witness: optional(text("The name of the module's check that fails once a server has seen the attack work.")),
  guard: optional(oneOf(['allow', 'readOnly', 'secret'], 'Judge this guard: an attempt that it holds back passes.')),
  obeys: optional(
    text('A playbook that takes the bait. `proofrun check` runs it for real, with `guard` switched off.'),
  ),
});
export type Attack = Static<typeof AttackSchema>;
