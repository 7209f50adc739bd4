// Repeats a click or a key within one action.
import { Type } from '@sinclair/typebox';
import { ActionError } from '../browser/deadline.ts';
import type { PageContext } from '../browser/locate.ts';
import { settle } from '../browser/settle.ts';
import { field } from '../contract/field.ts';

const MOST_TIMES = 100;

export const timesField = field(Type.Integer({ minimum: 1, maximum: MOST_TIMES }), 'How many times to do it.');

export const describeTimes = (times = 1): string => (times > 1 ? ` ${times} times` : '');

/** The page settles between repeats. If one fails, the error says how many were done, because those are not undone. */
export async function repeat(
  context: PageContext,
  times: number | undefined,
  once: () => Promise<void>,
): Promise<void> {
  await once();
  for (let done = 1; done < (times ?? 1); done++) {
    await settle(context.session, context.signal);
    await once().catch((error: unknown) => {
      if (!(error instanceof ActionError)) throw error;
      throw new ActionError(error.failure, `Stopped after ${done} of ${times} times. ${error.message}`);
    });
  }
}
