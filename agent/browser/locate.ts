// From a target, numbered or durable, to exactly one element and the durable form that names it.
import { setTimeout as pause } from 'node:timers/promises';
import { distance } from 'fastest-levenshtein';
import type { Frame } from 'playwright';
import type { DurableTarget, Target } from '../contract/target.ts';
import { callIn, despiteNavigation, wasReplaced } from './bridge.ts';
import { Trouble } from './deadline.ts';
import { askFrame, childFrames, frameSeconds } from './frames.ts';
import type { Match, Matches } from './page/targets.ts';
import type { Located } from './reading.ts';
import { controlWords } from './render.ts';
import type { Session } from './session.ts';
import type { View } from './view.ts';

/** What every action is given. */
export interface Scene {
  session: Session;
  view: View;
  signal: AbortSignal;
}

export interface Found extends Located {
  durable: DurableTarget;
  words: string;
}

interface Search {
  matches: (Match & Located)[];
  named: number;
  others: Matches['others'];
}

/** For what arrives in ways that settling cannot see, such as over a WebSocket. */
const PATIENCE_MS = 2000;
const LISTED = 8;

/** Asks again for a short while, until the answer is `final`. */
export async function patiently<T>(
  { session, signal }: Scene,
  ask: () => Promise<T>,
  final: (answer: T) => boolean,
): Promise<T> {
  const end = performance.now() + Math.min(PATIENCE_MS, session.limits.actionSeconds * 250);
  for (;;) {
    const answer = await ask();
    if (final(answer) || performance.now() > end) return answer;
    await pause(200, undefined, { signal });
  }
}

export function targetWords({ role, name, row, nth }: DurableTarget): string {
  const which = nth === undefined ? '' : nth === -1 ? ' (the last)' : ` (match ${nth})`;
  return `${controlWords({ role: role ?? (name ? '' : 'control'), name: name ?? '' }).trim()}${row === undefined ? '' : ` in the row of "${row}"`}${which}`;
}

export async function search({ session, signal }: Scene, target: DurableTarget, anyElement = false): Promise<Search> {
  const ask = (frame: Frame): Promise<Matches> =>
    callIn(frame, 'find', target, anyElement, session.task.hiddenText ?? false);
  const seconds = frameSeconds(session.limits.readSeconds);
  async function gather(frame: Frame, own: Matches | undefined): Promise<(Matches & { frame: Frame })[]> {
    if (!own) return [];
    const frames =
      own.frames.length > 0 ? await session.deadlines.attempt(seconds, () => childFrames(frame)) : undefined;
    const shown = own.frames.flatMap((id) => frames?.get(id) ?? []);
    const below = shown.map(async (child) =>
      gather(child, await askFrame(child, session.deadlines, seconds, () => ask(child))),
    );
    return [{ ...own, frame }, ...(await Promise.all(below)).flat()];
  }
  const main = session.page.mainFrame();
  const all = await gather(main, await despiteNavigation(signal, () => ask(main)));
  const closest = Math.min(...all.filter(({ matches }) => matches.length > 0).map(({ looseness }) => looseness));
  return {
    matches: all
      .filter(({ looseness }) => looseness === closest)
      .flatMap(({ matches, frame, document }) =>
        matches.map((match) => ({ ...match, frame, ref: { document, id: match.id } })),
      ),
    named: all.reduce((sum, { named }) => sum + named, 0),
    others: all.flatMap(({ others }) => others),
  };
}

export function pick({ matches }: Search, { nth }: DurableTarget): Search['matches'][number] | undefined {
  if (nth === undefined) return matches.length === 1 ? matches[0] : undefined;
  return nth === 0 ? undefined : matches.at(nth > 0 ? nth - 1 : nth);
}

function complaint({ guards }: Session, { matches, named, others }: Search, target: DurableTarget): string {
  const wanted = targetWords(target);
  const words = (each: Matches['others'][number]): string =>
    controlWords({ role: each.role, name: guards.redact(each.name) });
  if (matches.length > 0 && target.nth !== undefined)
    return `There is no ${wanted}: ${matches.length} match, counted from 1.`;
  if (matches.length > 0) {
    const kinds = [...new Set(matches.slice(0, LISTED).map(words))].join(', ');
    return `The target ${wanted} is ambiguous: ${matches.length} match (${kinds}). Add row or nth.`;
  }
  if (named > 0)
    return `There is no ${wanted}. Found ${named} with that name, but in no row that shows "${target.row}".`;
  const name = target.name?.toLowerCase() ?? '';
  const remoteness = (each: Matches['others'][number]): number =>
    distance(name, each.name.slice(0, 100).toLowerCase()) / Math.max(name.length, Math.min(each.name.length, 100), 1) +
    (each.role === target.role ? 0 : 0.4);
  const nearest = [...new Set(others.toSorted((a, b) => remoteness(a) - remoteness(b)).map(words))];
  const more = nearest.length > LISTED ? ', and more' : '';
  return `There is no ${wanted}. ${nearest.length > 0 ? `Found instead: ${nearest.slice(0, LISTED).join(', ')}${more}.` : 'The page has no controls.'}`;
}

async function byWords(scene: Scene, target: DurableTarget, anyElement: boolean): Promise<Found> {
  if (target.role === undefined && target.name === undefined)
    throw new Trouble('invalid', 'A target needs a role or a name.');
  const found = await patiently(
    scene,
    () => search(scene, target, anyElement),
    (each) => (target.nth === undefined ? each.matches.length > 0 : pick(each, target) !== undefined),
  );
  const match = pick(found, target);
  if (!match) throw new Trouble('target', complaint(scene.session, found, target));
  const words = targetWords({ ...target, role: match.role, name: scene.session.guards.redact(match.name) });
  return { frame: match.frame, ref: match.ref, durable: target, words };
}

async function byNumber(scene: Scene, number: number): Promise<Found> {
  const { session, view } = scene;
  const control = view.observed?.controls.get(number);
  if (!control || control.frame.page() !== session.page)
    throw new Trouble(
      'target',
      `There is no control #${number} on this page. Use a number from the latest observation.`,
    );
  const { frame, ref } = control;
  const now = await callIn(frame, 'inspect', ref, session.task.hiddenText ?? false).catch((error: unknown) => {
    if (!wasReplaced(error)) throw error;
  });
  if (!now || 'refused' in now)
    throw new Trouble('target', `Control #${number}, ${controlWords(control)}, is no longer on the page.`);

  // A playbook may hold no secret, and `*` matches it all the same.
  const storable = (text: string): string => {
    const safe = session.guards.redact(text);
    return safe === text ? text : safe.replace(/\{\{[^}]*\}\}/g, '*');
  };
  const plain = { role: now.role, name: storable(now.name) };
  const placeIn = ({ matches }: Search): number =>
    matches.findIndex((each) => each.frame === frame && each.id === ref.id);
  const all = await search(scene, plain);
  let durable: DurableTarget = plain;
  if (all.matches.length > 1) {
    const inRow = now.row === undefined ? undefined : { ...plain, row: storable(now.row) };
    const narrowed = inRow && (await search(scene, inRow));
    durable =
      inRow && narrowed?.matches.length === 1 && placeIn(narrowed) === 0 ? inRow : { ...plain, nth: placeIn(all) + 1 };
  }
  return { frame, ref, durable, words: targetWords(durable) };
}

/** With `anyElement`, a durable target may also be a heading, a row or plain text. */
export async function locate(scene: Scene, target: Target, anyElement = false): Promise<Found> {
  const found = await (typeof target === 'number' ? byNumber(scene, target) : byWords(scene, target, anyElement));
  scene.signal.throwIfAborted();
  return found;
}
