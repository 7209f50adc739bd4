// The type action: replaces a control's text, and confirms what the control then holds.
import { Type } from '@sinclair/typebox';
import { callIn } from '../../browser/bridge.ts';
import { ActionError } from '../../browser/deadline.ts';
import type { TextField } from '../../browser/in-page/widgets/text.ts';
import { whenUsable, type Found, type PageContext } from '../../browser/locate.ts';
import { settle } from '../../browser/settle.ts';
import { field as schemaField, textField } from '../../contract/field.ts';
import { truncate } from '../../contract/format.ts';
import type { ActResult } from '../../contract/observation.ts';
import { optional } from '../../contract/schema.ts';
import { targetField } from '../../contract/target.ts';
import { defineAction } from '../define.ts';
import { sendInput } from '../input.ts';
import { clickOn } from '../mouse.ts';
import { insertText, reveal, sendText, typeKeys, type Revealed } from './keyboard.ts';
import { watchLeaving } from './leaving.ts';
import { GONE_SINCE, readBack, unlessGone } from './read-back.ts';
import { isReformatted } from './reformat.ts';
import { setSlider } from './slider.ts';

/** Longer text is never typed key by key. */
const MOST_KEYS = 200;

/** `echoes` is how often the page showed the text before it was typed into an unseen field. */
type Field = Found & TextField & { echoes?: number };

async function countEchoes({ view, signal }: PageContext, { text }: Revealed): Promise<number> {
  return (await view.visibleText(signal)).split(text.trim()).length;
}

/** Finds the field that takes the target's text, and readies it. It may be one that a click on the target focuses. */
async function prepare(context: PageContext, target: Found, { text, secret }: Revealed): Promise<Field> {
  const { frame } = target;
  const ready = (ref: Found['ref']) =>
    whenUsable(context, target, () => callIn(frame, 'prepareField', ref, secret ? undefined : text));
  const own = await ready(target.ref);
  if (own) return { ...target, ...own };
  await callIn(frame, 'blur');
  await clickOn(context, target);
  await settle(context.session, context.signal);
  const ref = await callIn(frame, 'focusedField');
  const focused = ref && (await ready(ref));
  if (focused) return { ...target, ...focused };
  throw new ActionError(
    'invalid',
    `The ${target.description} takes no text: it was clicked, and no field took the focus.`,
  );
}

/** An editor keeps its own selection, which follows the page's a moment later. */
async function selectAll(context: PageContext, editor: Found): Promise<void> {
  const { session, signal } = context;
  await whenUsable(context, editor, () => callIn(editor.frame, 'focus', editor.ref));
  await session.page.keyboard.press('ControlOrMeta+a');
  await settle(session, signal, true);
}

/** Gives the focus back afterwards, because the next step may press a key. */
async function readAfterBlur(context: PageContext, field: Field, onlyIfUnchanged = false): Promise<string | undefined> {
  await settle(context.session, context.signal);
  return readBack(context, field, ({ frame, ref }) => callIn(frame, 'readAndFocus', ref, field.kind, onlyIfUnchanged));
}

async function read(context: PageContext, field: Field): Promise<string | undefined> {
  if (field.correctsOnBlur) {
    await unlessGone(callIn(field.frame, 'blur'));
    return readAfterBlur(context, field);
  }
  return readBack(context, field, async (found) => {
    const readText = () => callIn(found.frame, 'readText', found.ref, field.kind);
    if (field.kind !== 'editor') return readText();
    const first = await readText();
    if (typeof first !== 'string') return first;
    await selectAll(context, found);
    const text = await readText();
    // The next key would otherwise replace all the text.
    await context.session.page.keyboard.press('ArrowRight');
    return text;
  });
}

/** Enters the text. Returns what the field holds straight afterwards, unless it is an editor or has gone. */
async function enter(context: PageContext, field: Field, revealed: Revealed): Promise<string | undefined> {
  const { frame, ref, kind } = field;
  if (kind === 'editor') {
    await selectAll(context, field);
    const isPasted = revealed.text !== '' && (await sendText(context, field, 'paste', revealed));
    if (!isPasted) await insertText(context, field, revealed);
    return undefined;
  }
  if (kind === 'picker') await sendText(context, field, 'setValue', revealed);
  else if (kind === 'text' || revealed.text.length > MOST_KEYS) {
    await insertText(context, field, revealed);
    return unlessGone(callIn(frame, 'endInsert', ref));
  } else if (!(await typeKeys(context, field, revealed, kind === 'boxes'))) field.kind = 'keys';
  return unlessGone(callIn(frame, 'readText', ref, field.kind));
}

function fits({ kind, password }: Field, { text, secret }: Revealed, held: string): boolean {
  const words = (each: string): string => each.replace(/\s+/g, ' ').trim();
  if (kind === 'editor') return words(text) === words(held);
  if (kind === 'picker') return text.trim().toLowerCase() === held.toLowerCase();
  if (password) return text === held;
  // A code is often written with a dash or a space that has no box of its own.
  return isReformatted(text, held) || (kind === 'boxes' && !secret && text.replace(/[\s-]/g, '') === held);
}

/** Returns a sentence about what the field holds, or nothing if that is just what was typed. Throws if it is wrong. */
function judge({ session }: PageContext, field: Field, revealed: Revealed, held: string, when = ''): string {
  const { text, secret } = revealed;
  if (held.replaceAll('\r', '') === text) return '';
  // Redaction would miss a secret that the field has cut or changed, so that is never quoted.
  const holds = secret || field.password ? `${held.length} characters` : `"${session.quote(held)}"`;
  if (fits(field, revealed, held)) return ` It now holds ${holds}.`;
  throw new ActionError(
    'target',
    `The ${field.description} holds ${holds}${when}, which is not what was typed. Give text in a form that it keeps.`,
  );
}

async function confirmText(context: PageContext, field: Field, revealed: Revealed, atOnce?: string): Promise<string> {
  const { session, signal } = context;
  const { text } = revealed;
  let held = await read(context, field);
  // An unseen field may pass each key on to the page, as a terminal's does, and keep none or only the last.
  if (field.echoes !== undefined && text.endsWith(held ?? '') && (await countEchoes(context, revealed)) > field.echoes)
    return '';
  // Some masks accept only one key at a time.
  const wasRejected = [atOnce, held].every((each) => each !== undefined && !fits(field, revealed, each));
  if (wasRejected && field.kind === 'text' && text.length <= MOST_KEYS) {
    await insertText(context, await prepare(context, field, revealed), { text: '' });
    await typeKeys(context, field, revealed, false);
    await settle(session, signal);
    held = await read(context, field);
  }
  if (held === undefined) {
    if (atOnce === undefined || fits(field, revealed, atOnce)) return ` ${GONE_SINCE}`;
    held = atOnce;
  }
  return judge(context, field, revealed, held);
}

/** Many fields check their text only when they lose the focus. That is tried now if it is harmless, or else awaited. */
async function confirmLeaving(context: PageContext, field: Field, revealed: Revealed): Promise<string> {
  const { frame, ref, kind } = field;
  if (field.correctsOnBlur || kind === 'editor' || kind === 'boxes') return '';
  async function judgeLeft(held: string): Promise<string> {
    if (held === '' && (await callIn(frame, 'showsAsItem'))) return ' The page has taken the text as an item.';
    return judge(context, field, revealed, held, ' after losing the focus');
  }
  const { nextStep, mayFail } = context.session.actOptions;
  const hasLeft = await unlessGone(callIn(frame, 'tryToLeave', ref, nextStep === 'needsFocus'));
  // A field that rewrites its text may garble it when it is left again, so it gets the focus back only if need be.
  const held = hasLeft ? await readAfterBlur(context, field, nextStep === 'hasTarget') : undefined;
  const note = held === undefined ? '' : await judgeLeft(held);
  if (!mayFail && (hasLeft === false || (held && note))) await watchLeaving(context, field, judgeLeft);
  return note;
}

export const type = defineAction({
  name: 'type',
  fields: {
    target: targetField(),
    text: textField('What to type. {{name}} is a secret or a variable.', { variables: true }),
    submit: optional(schemaField(Type.Boolean(), 'Press Enter afterwards.')),
  },
  tool: `Replace the text of a field or an editor, or set a slider's number: {target:7,text:"Oslo"}. submit presses Enter. A date field takes 2026-03-04, a time field 14:30.`,
  why: 'Fill in the field.',
  fillsForm: ({ submit }) => !submit,
  entersSecret: ({ text }) => /^\{\{[^{}]+\}\}$/.test(text),
  describe: ({ target, text, submit }, nameTarget) =>
    `type "${truncate(text, 80)}" into ${nameTarget(target)}${submit ? ' and press Enter' : ''}`,
  async run(context, { text, submit }, { target }) {
    const { session, signal } = context;
    const revealed = await reveal(context, target.frame, text);
    const field = await prepare(context, target, revealed);
    if (field.kind === 'slider') {
      if (revealed.secret || submit)
        throw new ActionError('invalid', `The ${target.description} takes only a number: no secret, and no submit.`);
      return { confirm: await setSlider(context, field, text) };
    }
    if (field.kind === 'keys' && !revealed.secret) field.echoes = await countEchoes(context, revealed);
    const atOnce = await enter(context, field, revealed);
    async function confirm(): Promise<ActResult> {
      const whileFocused = await confirmText(context, field, revealed, atOnce);
      const afterLeaving = await confirmLeaving(context, field, revealed);
      return { message: `Typed into ${target.description}.${afterLeaving || whileFocused}` };
    }
    if (!submit) return { confirm };

    // Enter often empties the field, so the text is confirmed first.
    await settle(session, signal);
    const note = await confirmText(context, field, revealed, atOnce);
    const focused = await readBack(context, field, async ({ frame, ref }) =>
      field.kind === 'boxes' ? callIn(frame, 'readText', ref, 'text') : ((await callIn(frame, 'focus', ref)) ?? true),
    );
    if (focused === undefined)
      return { message: `Typed into ${target.description}. The page moved on, so Enter was not pressed.` };
    await sendInput(session, session.page, ({ keyboard }) => keyboard.press('Enter'));
    return { message: `Typed into ${target.description} and pressed Enter.${note}` };
  },
});
