// Lets a viewer in any process watch and steer a running trial, through two files in the trial's folder.
import { appendFileSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Type, type Static } from '@sinclair/typebox';
import type { Page } from 'playwright';
import { closed, oneOf, optional } from '../../agent/contract/schema.ts';
import type { RunEvent } from '../../agent/contract/events.ts';
import type { Operator } from '../control/operator.ts';

/** A trial in progress, for whoever watches or steers it. */
export interface LiveTrial {
  dir: string;
  operator: Operator;
  /** The tab that the agent is in. */
  page: () => Page;
  /** Replays the events so far, then gives each new one. The last is `end`. */
  listen: (listener: (event: RunEvent) => void) => void;
}

/** The browser as it looks now. It exists only while someone watches. */
export const LIVE_PICTURE = 'live.jpg';
const COMMANDS = 'commands.jsonl';
const POLL_MS = 100;
// A screencast that starts in the middle of a navigation may never send a frame.
const FIRST_FRAME_MS = 2000;

export const LinkCommandSchema = closed({
  command: oneOf(['watch', 'pause', 'resume', 'stop', 'approve', 'reject', 'steer', 'autopilot', 'approve-steps']),
  text: optional(Type.String({ maxLength: 4000 })),
  /** For approve and reject: the event that asked, so that a second click cannot answer the next question. */
  seq: optional(Type.Integer()),
});
export type LinkCommand = Static<typeof LinkCommandSchema>;

export function sendCommand(dir: string, command: LinkCommand): void {
  appendFileSync(join(dir, COMMANDS), `${JSON.stringify(command)}\n`);
}

export function link({ dir, operator, page, listen }: LiveTrial): void {
  const file = join(dir, COMMANDS);
  const picture = join(dir, LIVE_PICTURE);
  let read = 0;
  let asked = -1;
  let watched = false;
  let filmed: Page | undefined;
  let retryAt = Infinity;
  let frame: Buffer | undefined;

  // A camera that fails costs only the live picture, and the step pictures stand in for it.
  function film(next: Page | undefined): void {
    const onFrame = ({ data }: { data: Buffer }): void => {
      frame = data;
      retryAt = Infinity;
    };
    const stopped = filmed?.screencast.stop().catch(() => undefined) ?? Promise.resolve();
    stopped.then(() => next?.screencast.start({ quality: 70, onFrame })).catch(() => undefined);
    filmed = next;
    retryAt = performance.now() + FIRST_FRAME_MS;
  }

  function obey({ command, text = '', seq = asked }: LinkCommand): void {
    if (command === 'watch') watched = true;
    else if ((command !== 'approve' && command !== 'reject') || seq === asked) operator.send({ command, text });
  }

  function poll(): void {
    if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > read) {
      const bytes = readFileSync(file);
      const end = bytes.lastIndexOf('\n') + 1;
      const lines = bytes.toString('utf8', read, end).split('\n').slice(0, -1);
      read = end;
      for (const line of lines) obey(JSON.parse(line) as LinkCommand);
    }
    if (watched && (filmed !== page() || performance.now() > retryAt)) film(page());
    if (!frame) return;
    writeFileSync(`${picture}.tmp`, frame);
    renameSync(`${picture}.tmp`, picture);
    frame = undefined;
  }

  const timer = setInterval(() => {
    try {
      poll();
    } catch (error) {
      console.error(`The viewer lost its link to the trial in ${dir}: ${String(error)}`);
      clearInterval(timer);
    }
  }, POLL_MS).unref();

  listen((event) => {
    if (event.type === 'operator' && event.command === 'waiting') asked = event.seq;
    if (event.type !== 'end') return;
    clearInterval(timer);
    film(undefined);
    for (const path of [file, picture]) rmSync(path, { force: true });
  });
}
