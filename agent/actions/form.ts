// The actions press and upload.
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { callIn, elementFrom } from '../browser/bridge.ts';
import { ActionError } from '../browser/deadline.ts';
import { whenUsable } from '../browser/locate.ts';
import type { Session } from '../browser/session.ts';
import { HarnessError, errorMessage } from '../contract/errors.ts';
import { textField } from '../contract/field.ts';
import { optional } from '../contract/schema.ts';
import { targetField } from '../contract/target.ts';
import { defineAction } from './define.ts';
import { sendInput } from './input.ts';
import { clickOn } from './mouse.ts';
import { describeTimes, repeat, timesField } from './repeat.ts';
import { guardError } from './results.ts';

const FILE_CHOOSER_MS = 5000;
const PASTE_KEYS = /^(?=.*(Control|Meta|Shift)).*\+(Key)?(v|Insert)$/i;
const KEY_NAMES: Record<string, string> = {
  cmd: 'Meta',
  ctrl: 'Control',
  del: 'Delete',
  down: 'ArrowDown',
  esc: 'Escape',
  left: 'ArrowLeft',
  return: 'Enter',
  right: 'ArrowRight',
  up: 'ArrowUp',
};

/** Returns false if Playwright does not know one of the keys. */
async function pressKeys(session: Session, keys: string): Promise<boolean> {
  try {
    await sendInput(session, session.page, ({ keyboard }) => keyboard.press(keys));
    return true;
  } catch (error) {
    if (!errorMessage(error).includes('Unknown key')) throw error;
    // Playwright has already pressed the modifiers, and would leave them down.
    for (const modifier of ['Control', 'Shift', 'Alt', 'Meta'])
      if (keys.includes(`${modifier}+`)) await session.page.keyboard.up(modifier);
    return false;
  }
}

const playwrightKeyName = (name: string): string =>
  KEY_NAMES[name.toLowerCase()] ?? name.charAt(0).toUpperCase() + name.slice(1);

export const press = defineAction({
  name: 'press',
  fields: {
    key: textField('Such as Enter, Escape or Control+A.'),
    target: optional(targetField()),
    times: optional(timesField),
  },
  tool: 'Press a key where the focus is, or in target: {key:"Escape"}, {key:"Control+a"}, {key:"Shift+ArrowRight",times:4}.',
  why: 'Press the key.',
  scrolls: true,
  needsFocus: true,
  describe: ({ key, target, times }, nameTarget) =>
    `press ${key}${describeTimes(times)}${target ? ` in ${nameTarget(target)}` : ''}`,
  async run(context, { key, times }, { target }) {
    const { session } = context;
    if (target) await whenUsable(context, target, () => callIn(target.frame, 'focus', target.ref));
    const keys = key.replace(/[a-z]{2,}/gi, playwrightKeyName);
    // By copying and pasting, an agent could move a secret to an origin where it may not be typed.
    if (session.task.secrets && PASTE_KEYS.test(keys))
      throw guardError(
        session,
        'secret',
        session.page.url(),
        'Pasting is refused in a task that has secrets. Use type.',
      );
    await repeat(context, times, async () => {
      if (await pressKeys(session, keys)) return;
      const examples = 'Enter, Escape, Tab, ArrowDown or Control+a';
      throw new ActionError('invalid', `"${key}" is not a key. Give one such as ${examples}.`);
    });
    return { message: `Pressed ${keys}${describeTimes(times)}${target ? ` in ${target.description}` : ''}.` };
  },
});

/** Returns the path of the task's file that `file` names, by its whole path or by the end of it. */
function allowedUpload(session: Session, file: string, pageUrl: string): string {
  const files = session.task.files ?? [];
  const tail = `/${file.replaceAll('\\', '/').replace(/^(\.\/)+/, '')}`;
  const path = files.find((each) => each === file) ?? files.find((each) => each.replaceAll('\\', '/').endsWith(tail));
  if (!path) {
    const names = files.map((each) => basename(each)).join(', ');
    const listed = files.length > 0 ? `only these may be uploaded: ${names}` : 'it lists none';
    throw guardError(session, 'upload', pageUrl, `"${file}" is not one of the task's files; ${listed}.`);
  }
  if (!existsSync(path)) throw new HarnessError(`task.files lists ${path}, which does not exist.`);
  return path;
}

export const upload = defineAction({
  name: 'upload',
  fields: { target: targetField(), file: textField("One of the task's files.") },
  tool: ({ files }) =>
    files?.length ? { description: 'Attach one of the task\'s files: {target:7,file:"cv.pdf"}.' } : undefined,
  why: 'Attach the file.',
  describe: ({ target, file }, nameTarget) => `upload "${file}" to ${nameTarget(target)}`,
  async run(context, { file }, { target }) {
    const { session, signal } = context;
    const path = allowedUpload(session, file, target.frame.url());
    const input = await elementFrom(target.frame, 'fileInput', target.ref);
    if (input) await input.setInputFiles(path, { timeout: 0, signal });
    else {
      const opening = session.page.waitForEvent('filechooser', { timeout: FILE_CHOOSER_MS }).catch(() => undefined);
      await clickOn(context, target);
      const chooser = await opening;
      if (!chooser) throw new ActionError('target', `The ${target.description} does not ask for a file.`);
      await chooser.setFiles(path, { timeout: 0, signal });
    }
    return { message: `Gave "${basename(path)}" to ${target.description}.` };
  },
});
