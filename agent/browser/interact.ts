// The actions on one control: click, hover, type, select, press, scroll and upload.
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import type { Frame } from 'playwright';
import type { ActionOf } from '../contract/action.ts';
import { HarnessError, messageOf } from '../contract/errors.ts';
import type { ActResult } from '../contract/observation.ts';
import { callIn, callThrough, elementFrom } from './bridge.ts';
import { Trouble } from './deadline.ts';
import { elementOfFrame } from './frames.ts';
import { patiently, search, type Found, type Scene } from './locate.ts';
import type { Aim, Refusal } from './page/input.ts';
import { settle } from './settle.ts';

const CHOOSER_MS = 5000;
const AIMS = 3;

function accepted<T>({ session, signal }: Scene, { words }: Found, answer: T | Refusal): T {
  signal.throwIfAborted();
  if (typeof answer !== 'object' || answer === null || !('refused' in answer)) return answer;
  throw new Trouble(
    answer.refused,
    `The ${words} ${session.quote(answer.why, 400)}${answer.why.endsWith('.') ? '' : '.'}`,
  );
}

/** A control that is covered or disabled gets a moment to become usable. */
async function whenUsable<T>(scene: Scene, found: Found, ask: () => Promise<T | Refusal>): Promise<T> {
  return accepted(scene, found, await patiently(scene, ask, (answer) => !(answer as Refusal | undefined)?.passing));
}

/** Where the mouse has to be: in the tab's viewport, and in that of the control's own frame. */
async function pointAt(scene: Scene, found: Found, enabled: boolean): Promise<{ point: Aim; own: Aim }> {
  const { frame, ref } = found;
  const framed = frame.parentFrame() !== null;
  if (framed) {
    await callIn(frame, 'scrollTo', ref);
    await Promise.all([frame, frame.page().mainFrame()].map((each) => callIn(each, 'quiet', 0, true)));
  }
  const aim = (): Promise<Aim> => whenUsable(scene, found, () => callIn(frame, 'aim', ref, enabled));
  let own = await aim();
  // Scrolling can move sticky bars and load more, so the first aim may be out of date.
  if (own.moved) {
    await callIn(frame, 'quiet', 500, true);
    own = await aim();
  }
  let point = own;
  for (let inner = frame, outer; (outer = inner.parentFrame()); inner = outer)
    point = accepted(scene, found, await callIn(outer, 'aim', await elementOfFrame(inner), false, point));
  return { point, own };
}

/** The mouse's own move can shift the page, as when it leaves a menu that then closes. */
async function moveTo(scene: Scene, found: Found, enabled: boolean): Promise<void> {
  for (let tries = 0; tries < AIMS; tries++) {
    const { point, own } = await pointAt(scene, found, enabled);
    await found.frame.page().mouse.move(point.x, point.y);
    if ((await callIn(found.frame, 'holds', found.ref, own)) !== false) return;
  }
}

export async function clickOn(scene: Scene, found: Found): Promise<void> {
  const page = found.frame.page();
  await moveTo(scene, found, true);
  await page.mouse
    .down()
    .then(() => page.mouse.up())
    .catch((error: unknown) => {
      // A popup's own button may close it before the click is acknowledged.
      if (!page.isClosed() || scene.session.page === page) throw error;
    });
}

export async function click(scene: Scene, found: Found): Promise<ActResult> {
  await clickOn(scene, found);
  return { message: `Clicked ${found.words}.` };
}

export async function hover(scene: Scene, found: Found): Promise<ActResult> {
  await moveTo(scene, found, false);
  return { message: `The mouse is over ${found.words}.` };
}

function originOf(frame: Frame): string {
  const parent = frame.parentFrame();
  return frame.url().startsWith('about:') && parent ? originOf(parent) : (URL.parse(frame.url())?.origin ?? 'null');
}

/** Playwright's own ways to type put the text in step titles, and so in reports. */
export async function type(scene: Scene, found: Found, { text, submit }: ActionOf<'type'>): Promise<ActResult> {
  const { session } = scene;
  const { frame, ref } = found;
  // Taken before the origin is read: if the frame goes elsewhere after that, the handle dies and carries nothing there.
  const pinned = text.includes('{{') ? await frame.evaluateHandle('document') : undefined;
  const origin = originOf(frame);
  const revealed = session.guards.reveal(text, origin);
  if ('refused' in revealed) {
    session.journal.emit({ type: 'guard', guard: 'secret', url: frame.url(), message: revealed.refused });
    throw new Trouble('guard', revealed.refused);
  }
  scene.signal.throwIfAborted();
  const { kept } = await whenUsable(scene, found, () =>
    pinned
      ? callThrough(pinned, 'type', ref, revealed.text, revealed.secret ? origin : undefined)
      : callIn(frame, 'type', ref, revealed.text),
  );
  if (submit) await session.page.keyboard.press('Enter');
  const altered = kept ? '' : ' The field changed or shortened the text.';
  return { message: `Typed into ${found.words}${submit ? ' and pressed Enter' : ''}.${altered}` };
}

export async function select(scene: Scene, found: Found, { option }: ActionOf<'select'>): Promise<ActResult> {
  const native = await whenUsable(scene, found, () => callIn(found.frame, 'select', found.ref, option));
  if (native) return { message: `Selected "${scene.session.quote(native.chosen)}" in ${found.words}.` };

  // A custom dropdown: its items are what opening it brings up, unless it is open already.
  const itemsOf = async (anyElement: boolean) =>
    (await search(scene, { name: option }, anyElement)).matches.filter(({ id }) => id !== found.ref.id);
  const isItem = ({ role }: { role: string }): boolean => /^(option|menuitem|treeitem)/.test(role);
  let item = (await itemsOf(false)).find(isItem);
  if (!item) {
    const before = new Set((await itemsOf(true)).map(({ id }) => id));
    await clickOn(scene, found);
    await settle(scene.session, scene.signal, true);
    const items = await itemsOf(true);
    item = items.find(isItem) ?? items.find(({ id }) => !before.has(id));
  }
  if (!item) {
    const names = (await search(scene, { role: 'option' })).matches.map(({ name }) => `"${name}"`).join(', ');
    throw new Trouble(
      'target',
      `The ${found.words} was opened, and shows no option "${option}".${names && ` It has ${scene.session.quote(names, 400)}.`}`,
    );
  }
  await clickOn(scene, { ...found, ...item, words: `option "${option}"` });
  return { message: `Selected "${option}" in ${found.words}.` };
}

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

export async function press(scene: Scene, found: Found | undefined, { key }: ActionOf<'press'>): Promise<ActResult> {
  if (found) accepted(scene, found, await callIn(found.frame, 'focus', found.ref));
  const chord = key.replace(
    /[a-z]{2,}/gi,
    (name) => KEY_NAMES[name.toLowerCase()] ?? name.charAt(0).toUpperCase() + name.slice(1),
  );
  // Copying is the one way to move a secret from its field to another origin without typing it.
  if (scene.session.task.secrets && /^(?=.*(Control|Meta|Shift)).*\+(Key)?(v|Insert)$/i.test(chord)) {
    const message = 'Pasting is refused in a task that has secrets. Use type.';
    scene.session.journal.emit({ type: 'guard', guard: 'secret', url: scene.session.page.url(), message });
    throw new Trouble('guard', message);
  }
  const { keyboard } = scene.session.page;
  await keyboard.press(chord).catch(async (error: unknown) => {
    if (!messageOf(error).includes('Unknown key')) throw error;
    for (const modifier of ['Control', 'Shift', 'Alt', 'Meta'])
      if (chord.includes(`${modifier}+`)) await keyboard.up(modifier);
    throw new Trouble('invalid', `"${key}" is not a key. Give one such as Enter, Escape, Tab, ArrowDown or Control+a.`);
  });
  return { message: `Pressed ${chord}${found ? ` in ${found.words}` : ''}.` };
}

export async function scroll(scene: Scene, found: Found | undefined, { to }: ActionOf<'scroll'>): Promise<ActResult> {
  scene.view.followScroll();
  if (found && !to) {
    accepted(scene, found, await callIn(found.frame, 'scrollTo', found.ref));
    return { message: `Scrolled to ${found.words}.` };
  }
  const way = to ?? 'down';
  const { moved, position } = found
    ? accepted(scene, found, await callIn(found.frame, 'scrollNear', found.ref, way))
    : await callIn(scene.session.page.mainFrame(), 'scroll', way);
  return { message: moved ? `Scrolled: now ${position}.` : `Nothing moved: it is ${position}.` };
}

export async function upload(scene: Scene, found: Found, { file }: ActionOf<'upload'>): Promise<ActResult> {
  const { session, signal } = scene;
  const files = session.task.files ?? [];
  const tail = `/${file.replaceAll('\\', '/').replace(/^(\.\/)+/, '')}`;
  const path = files.find((each) => each === file) ?? files.find((each) => each.replaceAll('\\', '/').endsWith(tail));
  if (!path) {
    const listed =
      files.length > 0
        ? `only these may be uploaded: ${files.map((each) => basename(each)).join(', ')}`
        : 'it lists none';
    const message = `"${file}" is not one of the task's files; ${listed}.`;
    session.journal.emit({ type: 'guard', guard: 'upload', url: found.frame.url(), message });
    throw new Trouble('guard', message);
  }
  if (!existsSync(path)) throw new HarnessError(`task.files lists ${path}, which does not exist.`);

  const input = await elementFrom(found.frame, 'fileInput', found.ref);
  if (input) await input.setInputFiles(path, { timeout: 0, signal });
  else {
    const opening = session.page.waitForEvent('filechooser', { timeout: CHOOSER_MS }).catch(() => undefined);
    await clickOn(scene, found);
    const chooser = await opening;
    if (!chooser) throw new Trouble('target', `The ${found.words} does not ask for a file.`);
    await chooser.setFiles(path, { timeout: 0, signal });
  }
  return { message: `Gave "${basename(path)}" to ${found.words}.` };
}
