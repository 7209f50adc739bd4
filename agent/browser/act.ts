// Carries out one action: finds its target, does it, lets the page settle, and says what came of it.
import { setTimeout as pause } from 'node:timers/promises';
import type { Action, ActionOf } from '../contract/action.ts';
import { HarnessError, messageOf } from '../contract/errors.ts';
import type { ActResult } from '../contract/observation.ts';
import { DialogOpened, type Session } from './session.ts';
import { Trouble } from './deadline.ts';
import { describe } from './describe.ts';
import { click, hover, press, scroll, select, type, upload } from './interact.ts';
import { locate, type Found, type Scene } from './locate.ts';
import { back, download, navigate, retryIfAsked, tab } from './navigate.ts';
import { recover } from './recovery.ts';
import { forEvidence } from './render.ts';
import { settle } from './settle.ts';
import type { Tab } from './tab.ts';
import type { View } from './view.ts';

type PageAction = Exclude<Action, { action: 'collect' | 'finish' | 'screenshot' | 'read' }>;

const POLL_MS = 150;
/** A filtering proxy's way of saying that it could not reach the site. */
const PROXY_FAILURES = 590;

async function dialog({ session }: Scene, { accept, text }: ActionOf<'dialog'>): Promise<ActResult> {
  const open = session.dialog;
  if (!open) throw new Trouble('target', 'No dialog is open.');
  session.dialog = undefined;
  await (accept ? open.accept(text ?? open.defaultValue()) : open.dismiss());
  return { message: `${accept ? 'Accepted' : 'Dismissed'} the dialog "${session.quote(open.message())}".` };
}

async function wait({ session, view, signal }: Scene, { text, seconds }: ActionOf<'wait'>): Promise<ActResult> {
  const longest = session.limits.actionSeconds;
  const span = Math.min(seconds ?? (text ? longest : 1), longest);
  if (!text) {
    await pause(span * 1000, undefined, { signal });
    return { message: `Waited ${span} s${span < (seconds ?? 0) ? ', which is as long as an action may take' : ''}.` };
  }
  const plain = (words: string): string =>
    words
      .replace(/[\s|]+/g, ' ')
      .trim()
      .toLowerCase();
  for (const end = performance.now() + span * 1000; ; await pause(POLL_MS, undefined, { signal })) {
    const [shown = ''] = forEvidence((await view.read(signal)).text).split('\n\nLinks:\n');
    if (plain(shown).includes(plain(text))) return { message: `The page shows "${text}".` };
    if (performance.now() > end) return { failure: 'timeout', message: `"${text}" did not show within ${span} s.` };
  }
}

function perform(scene: Scene, action: PageAction, found: Found | undefined): Promise<ActResult> {
  const target = found as Found;
  switch (action.action) {
    case 'navigate':
      return navigate(scene, action);
    case 'click':
      return click(scene, target);
    case 'type':
      return type(scene, target, action);
    case 'select':
      return select(scene, target, action);
    case 'press':
      return press(scene, found, action);
    case 'hover':
      return hover(scene, target);
    case 'scroll':
      return scroll(scene, found, action);
    case 'back':
      return back(scene);
    case 'tab':
      return tab(scene, action);
    case 'dialog':
      return dialog(scene, action);
    case 'upload':
      return upload(scene, target, action);
    case 'download':
      return download(scene, found, action);
    case 'wait':
      return wait(scene, action);
  }
}

export function adding(result: ActResult, ...sentences: (string | undefined)[]): ActResult {
  return { ...result, message: [result.message, ...sentences].filter(Boolean).join('\n') };
}

/** Makes a result of whatever was thrown, and leaves a page that works if that is possible. */
export async function resultOf(session: Session, error: unknown): Promise<ActResult> {
  session.options.signal.throwIfAborted();
  if (error instanceof HarnessError) throw error;
  if (error instanceof DialogOpened) return { message: session.dialogWords() };
  const known = error instanceof Trouble ? error.failure : undefined;
  const message = known
    ? messageOf(error)
    : `The browser could not do that: ${session.quote(messageOf(error).split('\n')[0] ?? '')}`;
  if (known && known !== 'timeout' && known !== 'crashed') return { failure: known, message };
  if (known === 'timeout') {
    session.recovering(message);
    session.downloads.close();
  }
  const { tab: before } = session;
  const remedy = await recover(session);
  return adding({ failure: known ?? (before.dead ? 'crashed' : 'target'), message }, remedy);
}

/** Passes on what the network guards held back. */
export function guarded(session: Session, result: ActResult): ActResult {
  const refusals = session.guards.takeRefusals();
  const messages = [...new Set(refusals.map(({ message }) => message))];
  const listed = [
    ...messages.slice(0, 5),
    ...(messages.length > 5 ? [`${messages.length - 5} more requests were held back.`] : []),
  ];
  if (!refusals.some(({ navigation }) => navigation)) return adding(result, ...listed);
  session.tab.refused = true;
  return adding({ ...result, failure: 'guard', message: '' }, ...listed);
}

function loaded(session: Session, result: ActResult, before: Pick<Tab, 'response' | 'failure' | 'url'>): ActResult {
  const { failure, response, url } = session.tab;
  const status = response !== before.response ? (response?.status() ?? 0) : 0;
  const failed = failure !== before.failure && !failure?.reason.includes('HTTP_RESPONSE_CODE') ? failure : undefined;
  if (failed)
    return { failure: 'unreachable', message: `${session.quote(failed.url)} could not be reached: ${failed.reason}.` };
  if (status >= PROXY_FAILURES)
    return { failure: 'unreachable', message: `${session.quote(response?.url() ?? url)} could not be reached.` };
  const moved = url !== before.url && !result.message.endsWith(url);
  return adding(
    result,
    moved ? `Now at ${session.quote(url, 500)}` : undefined,
    status >= 400 ? `The site answered HTTP ${status}.` : undefined,
  );
}

export async function act(session: Session, view: View, action: PageAction, located?: Found): Promise<ActResult> {
  const { actionSeconds, readSeconds } = session.limits;
  const seconds = actionSeconds + (action.action === 'wait' ? Math.min(readSeconds, 3) : 0);
  const end = performance.now() + seconds * 1000;
  const description = describe(action, view.observed);
  let durable: Action | undefined = 'target' in action && typeof action.target === 'number' ? undefined : action;

  const result = await session.deadlines
    .within(`The action (${description})`, seconds, async (signal) => {
      const scene = { session, view, signal };
      const { response, failure, url } = session.tab;
      const target = 'target' in action ? action.target : undefined;
      const anyElement = action.action === 'scroll' || action.action === 'hover';
      const found = located ?? (target === undefined ? undefined : await locate(scene, target, anyElement));
      if (found) durable = { ...action, target: found.durable } as Action;

      const done = await perform(scene, action, found);
      await settle(session, signal, anyElement || action.action === 'press');
      const latest = session.tab.response;
      const retried = latest && latest !== response ? await retryIfAsked(scene, latest, end) : undefined;
      return adding(loaded(session, done, { response, failure, url }), retried);
    })
    .catch((error: unknown) => resultOf(session, error));
  return { ...guarded(session, result), ...(durable && { durable }) };
}
