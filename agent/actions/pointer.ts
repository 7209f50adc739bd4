// The actions of the mouse: click, hover and scroll.
import { Type } from '@sinclair/typebox';
import { callIn } from '../browser/bridge.ts';
import { ActionError } from '../browser/deadline.ts';
import { unlessRefused } from '../browser/locate.ts';
import { field } from '../contract/field.ts';
import { oneOf, optional } from '../contract/schema.ts';
import { atField, targetField } from '../contract/target.ts';
import { defineAction } from './define.ts';
import { clickSpot, describeSelection, describeSpot, moveToSpot, nameSpot, stayOnSpot } from './mouse.ts';
import { describeTimes, repeat, timesField } from './repeat.ts';
import { watchRadio } from './widgets/radio.ts';

const MULTIPLES = ['', '', 'double-', 'triple-'];

function clickVerb({ button, count = 1, modifiers = [] }: { button?: string; count?: number; modifiers?: string[] }) {
  const keys = modifiers.map((key) => `${key}+`).join('');
  return `${keys}${MULTIPLES[count]}${button === 'right' ? 'right-' : ''}click`;
}

const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const click = defineAction({
  name: 'click',
  fields: {
    target: optional(targetField({ byText: true })),
    at: optional(atField),
    button: optional(field(oneOf(['left', 'right']), 'Which mouse button.')),
    count: optional(field(Type.Integer({ minimum: 1, maximum: 3 }), '2 for a double click, 3 for a triple click.')),
    modifiers: optional(field(Type.Array(oneOf(['Shift', 'Control', 'Alt', 'Meta'])), 'Keys to hold down.')),
    times: optional(timesField),
  },
  needs: [['target', 'at']],
  tool: 'Click: {target:7}, or a point: {target:7,at:[20,35]}. count:2 is a double click, which selects a word; count:3 selects a paragraph. times:5 is five separate clicks.',
  why: 'Click the control that the playbook names.',
  describe: (action, nameTarget) =>
    `${clickVerb(action)} ${nameSpot(action, nameTarget)}${describeTimes(action.times)}`,
  async run(context, action, { target }) {
    const { at, times } = action;
    const isPlain = !at && action.button !== 'right';
    const confirm = target && isPlain ? await watchRadio(target) : undefined;
    await repeat(context, times, () => clickSpot(context, { target, at }, action));
    const spot = describeSpot({ target, at });
    const selected = action.count ? await describeSelection(context, target) : '';
    const result = { message: `${capitalised(clickVerb(action))}ed ${spot}${describeTimes(times)}.${selected}` };
    return confirm ? { confirm: () => confirm().then(() => result) } : result;
  },
});

const describeStay = (seconds = 0): string => (seconds > 0 ? ` for ${seconds} s` : '');

export const hover = defineAction({
  name: 'hover',
  fields: {
    target: optional(targetField({ anyElement: true })),
    at: optional(atField),
    seconds: optional(field(Type.Number({ minimum: 0 }), 'How long to stay on it, following it if it moves.')),
  },
  needs: [['target', 'at']],
  tool: 'Move the mouse onto something, to open its menu or tooltip: {target:7}. seconds:2 stays on it, even if it moves.',
  why: 'Point at the control to see what it shows.',
  scrolls: true,
  describe: (action, nameTarget) => `hover ${nameSpot(action, nameTarget)}${describeStay(action.seconds)}`,
  async run(context, { at, seconds = 0 }, { target }) {
    const spot = { target, at };
    const longest = context.session.limits.actionSeconds;
    if (seconds >= longest)
      throw new ActionError('invalid', `An action may take ${longest} s, so the seconds of a hover must be fewer.`);
    await moveToSpot(context, spot);
    await stayOnSpot(context, spot, seconds);
    const verb = seconds > 0 ? 'stayed' : 'is';
    return { message: `The mouse ${verb} over ${describeSpot(spot)}${describeStay(seconds)}.` };
  },
});

export const scroll = defineAction({
  name: 'scroll',
  fields: {
    to: optional(field(oneOf(['down', 'up', 'top', 'bottom', 'left', 'right']), 'Which way to scroll.')),
    target: optional(targetField({ anyElement: true })),
  },
  tool: 'Scroll the window, {to:"down"}, or the pane or field at a target, {target:7,to:"bottom"}. Text is listed without scrolling; scroll to make more load.',
  why: 'Scroll the page.',
  scrolls: true,
  describe({ to, target }, nameTarget) {
    if (!target) return `scroll ${to ?? 'down'}`;
    return to ? `scroll ${to} around ${nameTarget(target)}` : `scroll to ${nameTarget(target)}`;
  },
  async run(context, { to }, { target }) {
    context.view.followScroll();
    if (target && !to) {
      unlessRefused(context, target, await callIn(target.frame, 'scrollTo', target.ref));
      return { message: `Scrolled to ${target.description}.` };
    }
    const direction = to ?? 'down';
    const { moved, position } = target
      ? unlessRefused(context, target, await callIn(target.frame, 'scrollNear', target.ref, direction))
      : await callIn(context.session.page.mainFrame(), 'scroll', direction);
    return { message: moved ? `Scrolled: now ${position}.` : `Nothing moved: it is ${position}.` };
  },
});
