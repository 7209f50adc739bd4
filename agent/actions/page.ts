// The actions on the page as a whole: read, look, dialog and screenshot.
import { Type } from '@sinclair/typebox';
import { ActionError } from '../browser/deadline.ts';
import { screenshot as saveScreenshot } from '../browser/pictures.ts';
import { takeLook } from '../browser/sight/look.ts';
import { field, textField } from '../contract/field.ts';
import type { ActResult } from '../contract/observation.ts';
import { optional } from '../contract/schema.ts';
import { targetField } from '../contract/target.ts';
import { defineAction } from './define.ts';

export const read = defineAction({
  name: 'read',
  fields: {
    page: optional(field(Type.Integer({ minimum: 1 }), 'Which part of a long page to read.')),
    find: optional(textField('Text to look for in the page.')),
  },
  tool: `Show another part of a long page, {page:2}, or find text or a link's address in it, {find:"Total"}.`,
  why: 'Read more of the page.',
  settles: false,
  // Reading only changes what the model is shown, so replay has no use for it.
  recorded: false,
  describe({ page, find }) {
    if (find) return `find "${find}" in the page`;
    return `read ${page ? `page ${page}` : 'the next page'} of the text`;
  },
  run: ({ session, view }, action): Promise<ActResult> =>
    session.deadlines.within('Reading the page', session.limits.readSeconds, (signal) =>
      view.readTextPage(action, signal),
    ),
});

export const look = defineAction({
  name: 'look',
  fields: {
    target: optional(targetField({ hint: 'What to show, enlarged.', anyElement: true })),
    area: optional(
      field(
        Type.Array(Type.Number({ minimum: 0 }), { minItems: 4, maxItems: 4 }),
        'A part of the window to enlarge: [x, y, width, height].',
      ),
    ),
  },
  tool({ vision = 'off' }) {
    const description =
      'See a picture of the window, {}, or enlarge a target, {target:7}, or a part of the window, {area:[x,y,width,height]}. Controls are tagged with their numbers, and rulers give the values for at.';
    return vision === 'off' ? undefined : { description };
  },
  why: 'Look at the page.',
  settles: false,
  // Like reading, looking only changes what the model is shown.
  recorded: false,
  describe: ({ target }, nameTarget) => `look at ${target ? nameTarget(target) : 'the page'}`,
  async run(context, { area }, { target }) {
    if (target && area) throw new ActionError('invalid', 'Give target or area, not both.');
    const [x = 0, y = 0, width = 0, height = 0] = area ?? [];
    return { message: await takeLook(context, target ?? (area && { x, y, width, height })) };
  },
});

export const dialog = defineAction({
  name: 'dialog',
  fields: {
    accept: field(Type.Boolean(), 'OK, or Cancel.'),
    text: optional(textField('The answer to a prompt.', { variables: true, emptyIsValue: true })),
  },
  tool: "Answer the browser's own confirm or prompt: {accept:true}.",
  why: "Answer the page's question.",
  answersDialog: true,
  needsFocus: true,
  describe: ({ accept }) => `${accept ? 'accept' : 'dismiss'} the dialog`,
  async run({ session }, { accept, text }) {
    const open = session.dialog;
    if (!open) throw new ActionError('target', 'No dialog is open.');
    session.dialog = undefined;
    await (accept ? open.accept(text ?? open.defaultValue()) : open.dismiss());
    return { message: `${accept ? 'Accepted' : 'Dismissed'} the dialog "${session.quote(open.message())}".` };
  },
});

export const screenshot = defineAction({
  name: 'screenshot',
  fields: {
    // A model may put a value from the page into the name, and a playbook must hold none.
    name: optional(textField('A name for the saved file.', { unrecorded: true })),
    fullPage: optional(field(Type.Boolean(), 'The whole page, not only the window.')),
  },
  tool: 'Save a picture as evidence for the user. You are not shown it.',
  why: 'Keep a picture of the page as evidence.',
  settles: false,
  describe: ({ name, fullPage }) => `take a ${fullPage ? 'full-page ' : ''}screenshot${name ? ` "${name}"` : ''}`,
  run: ({ session }, { name, fullPage }) => saveScreenshot(session, name, fullPage),
});
