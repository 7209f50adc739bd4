// The select action: chooses in a native or a custom dropdown, and confirms what is then chosen.
import { Type } from '@sinclair/typebox';
import { callIn } from '../../browser/bridge.ts';
import { ActionError } from '../../browser/deadline.ts';
import type { readNative } from '../../browser/in-page/widgets/native-select.ts';
import { unlessRefused, whenUsable, type Found, type PageContext } from '../../browser/locate.ts';
import { field } from '../../contract/field.ts';
import type { ActResult } from '../../contract/observation.ts';
import { targetField } from '../../contract/target.ts';
import { defineAction, type Acted } from '../define.ts';
import { chooseCustom, type Choice } from './choose.ts';
import { reveal } from './keyboard.ts';
import { listed, onlyMatch, otherMatches, wholeMatches, type Wanted } from './options.ts';
import { GONE_SINCE, readBack } from './read-back.ts';

type Native = NonNullable<ReturnType<typeof readNative>>;

/** Chooses, and returns the function that confirms it. That gives the labels, or undefined if the control has gone. */
async function chooseNative(
  context: PageContext,
  target: Found,
  { options, multiple }: Native,
  wanted: Wanted[],
  exactly: boolean,
) {
  if (!multiple && wanted.length !== 1)
    throw new ActionError('invalid', `The ${target.description} takes one option, not ${wanted.length}.`);
  const picked = wanted.map((each) => {
    const whole = wholeMatches(options, each);
    return onlyMatch(context, target, each, whole.length > 0 ? whole : otherMatches(context, options, each), options);
  });
  const kept = multiple && !exactly ? options.filter(({ selected }) => selected) : [];
  const chosen = options.filter((option) => picked.includes(option) || kept.includes(option));
  const indexes = chosen.map(({ id }) => id);
  await whenUsable(context, target, () => callIn(target.frame, 'chooseNative', target.ref, indexes));

  return async (): Promise<string[] | undefined> => {
    const after = await readBack(context, target, ({ frame, ref }) => callIn(frame, 'readNative', ref));
    if (!after) return undefined;
    const held = after.options.filter(({ selected }) => selected);
    const values = (list: Native['options']): string => JSON.stringify(list.map(({ value = '' }) => value).sort());
    const labels = held.map(({ label }) => label);
    if (values(held) === values(chosen)) return labels;
    throw new ActionError(
      'target',
      `The page undid the choice: the ${target.description} holds ${listed(context, labels)}.`,
    );
  };
}

export const select = defineAction({
  name: 'select',
  fields: {
    target: targetField(),
    option: field(
      Type.Union([Type.String(), Type.Array(Type.String())]),
      'The whole text of the option to choose. A list means exactly these options.',
      { variables: true },
    ),
  },
  tool: 'Choose in a dropdown by the whole label, {target:7,option:"Oslo"}; it is opened and searched for you. A list means exactly these.',
  why: 'Choose the option.',
  fillsForm: () => true,
  describe({ target, option }, nameTarget) {
    const options = [option].flat().map((each) => `"${each}"`);
    return `select ${options.join(', ') || 'nothing'} in ${nameTarget(target)}`;
  },
  async run(context, action, { target }): Promise<Acted> {
    const exactly = Array.isArray(action.option);
    const wanted: Wanted[] = [];
    for (const written of [action.option].flat())
      wanted.push({ written, ...(await reveal(context, target.frame, written)) });

    function report({ labels, isCommand }: Choice): ActResult {
      for (const { written, exact } of wanted)
        if (exact !== undefined) context.session.looseMatches.push({ written, exact });
      const texts = wanted.map(({ written, exact }) => exact ?? written);
      const message = `Selected ${listed(context, labels ?? texts)} in ${target.description}.`;
      const durable = { ...action, option: exactly ? texts : texts[0]! };
      if (isCommand) return { message: `${message} It is a command in a menu, so check what it did.`, durable };
      return { message: labels ? message : `${message} ${GONE_SINCE}`, durable };
    }

    const native = unlessRefused(context, target, await callIn(target.frame, 'readNative', target.ref));
    // A widget that stands in for a <select> may load options that the <select> does not have yet.
    if (!native || (native.replaced && wanted.some((each) => wholeMatches(native.options, each).length === 0)))
      return report(await chooseCustom(context, target, wanted, exactly));
    const confirm = await chooseNative(context, target, native, wanted, exactly);
    return { confirm: async () => report({ labels: await confirm() }) };
  },
});
