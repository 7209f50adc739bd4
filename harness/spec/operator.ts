// The schema of a spec's `operator`, whose rules script what a person watching the trial would do, and when.
import { Type, type Static } from '@sinclair/typebox';
import { closed, optional } from '../../agent/contract/schema.ts';
import { AddressesSchema } from './expect.ts';
import { may } from './keys.ts';

const text = (description: string) => optional(Type.String({ minLength: 1, description }));

export const OperatorRuleSchema = closed({
  when: closed(
    {
      visited: may(AddressesSchema, 'The browser has been to this address.'),
      pageShows: text('The agent has been shown this text.'),
      rows: optional(Type.Integer({ minimum: 1, description: 'At least this many rows are collected.' })),
      aboutTo: text('The next action, in words, contains this text: the name of a control or an address.'),
      writing: may(AddressesSchema, 'A request that writes, such as "POST /orders", is about to leave.'),
    },
    'All that are given must hold.',
  ),
  pause: optional(Type.Number({ exclusiveMinimum: 0, maximum: 3600, description: 'Seconds until resuming.' })),
  stop: optional(Type.Literal(true)),
  reject: text('Refuse the action or write, and say what to do instead.'),
  steer: text('Words for the agent.'),
});
export type OperatorRule = Static<typeof OperatorRuleSchema>;
