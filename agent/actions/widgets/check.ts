// The check action: sets a box, a switch or a radio button, whatever it was before.
import { Type } from '@sinclair/typebox';
import { callIn } from '../../browser/bridge.ts';
import { ActionError } from '../../browser/deadline.ts';
import { unlessRefused } from '../../browser/locate.ts';
import { settle } from '../../browser/settle.ts';
import { field } from '../../contract/field.ts';
import { optional } from '../../contract/schema.ts';
import { targetField } from '../../contract/target.ts';
import { defineAction } from '../define.ts';
import { clickOn } from '../mouse.ts';
import { GONE_SINCE, readBack } from './read-back.ts';

const ON = /^(true|yes|1)$/i;
const OFF = /^(false|no|0|)$/i;

const isOn = (checked: boolean | string = true): boolean => ON.test(String(checked).trim());

export const check = defineAction({
  name: 'check',
  fields: {
    target: targetField(),
    checked: optional(
      field(Type.Union([Type.Boolean(), Type.String()]), 'True (the default) or false. It may be a {{variable}}.'),
    ),
  },
  tool: 'Set a checkbox, switch or radio button, whatever it was: {target:7}. checked: false clears it.',
  why: 'Set the box.',
  fillsForm: () => true,
  describe: ({ target, checked }, nameTarget) => `${isOn(checked) ? 'check' : 'uncheck'} ${nameTarget(target)}`,
  async run(context, { checked }, { target }) {
    const { session, signal } = context;
    if (!isOn(checked) && !OFF.test(String(checked).trim()))
      throw new ActionError('invalid', `checked must be true, false, yes, no, 1 or 0, not "${checked}".`);
    const wanted = isOn(checked) ? 'checked' : 'unchecked';
    const before = unlessRefused(context, target, await callIn(target.frame, 'checkedState', target.ref));
    if (before.state === wanted) return { message: `The ${target.description} was already ${wanted}.` };
    if (before.radio && wanted === 'unchecked')
      throw new ActionError('invalid', `The ${target.description} cannot be unchecked. Check another in its group.`);
    await clickOn(context, { ...target, ref: before.ref });

    const read = () => readBack(context, target, ({ frame, ref }) => callIn(frame, 'checkedState', ref));
    return {
      async confirm() {
        let after = await read();
        // A box with three states may need a second click.
        if (after && after.state !== wanted && after.state !== before.state) {
          await clickOn(context, { ...target, ref: after.ref });
          await settle(session, signal);
          after = await read();
        }
        if (!after) return { message: `Clicked ${target.description} to make it ${wanted}. ${GONE_SINCE}` };
        if (after.state === wanted) return { message: `The ${target.description} is now ${wanted}.` };
        throw new ActionError(
          'target',
          `The ${target.description} was clicked, but is ${after.state}. If the page asks something first, use click.`,
        );
      },
    };
  },
});
