// Lets a viewer in any process watch and steer a running trial, through two files in the trial's folder.
import { appendFileSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Type, type Static } from '@sinclair/typebox';
import type { Page } from 'playwright';
import { closed, oneOf, optional } from '../../agent/contract/schema.ts';
import type { RunEvent } from '../../agent/contract/events.ts';
import type { Operator } from './operator.ts';

/** A running trial, as the viewer or the terminal sees it. */
export interface LiveTrial {
  dir: string;
  operator: Operator;
  /** Returns the tab that the agent is in. */
  page: () => Page;
  /** Calls the listener with every event so far, and then with each new one. The last event is `end`. */
  listen: (listener: (event: RunEvent) => void) => void;
}

/** The name of the file that shows the browser as it looks now. It exists only while someone is watching. */
export const LIVE_PICTURE = 'live.jpg';
const COMMANDS = 'commands.jsonl';
const POLL_MS = 100;
// A screencast that starts in the middle of a navigation may never send a frame, so it is restarted after this long.
const FIRST_FRAME_MS = 2000;

export const LinkCommandSchema = closed({
  command: oneOf(['watch', 'pause', 'resume', 'stop', 'approve', 'reject', 'steer', 'autopilot', 'approve-steps']),
  text: optional(Type.String({ maxLength: 4000 })),
  /** The number of the event that asked for approval. It keeps a double click from answering the next question too. */
  seq: optional(Type.Integer()),
});
export type LinkCommand = Static<typeof LinkCommandSchema>;

export function sendCommand(dir: string, command: LinkCommand): void {
  appendFileSync(join(dir, COMMANDS), `${JSON.stringify(command)}\n`);
}

export function linkToViewer({ dir, operator, page, listen }: LiveTrial): void {
  const file = join(dir, COMMANDS);
  const picture = join(dir, LIVE_PICTURE);
  let bytesRead = 0;
  let questionSeq = -1;
  let isWatched = false;
  let screencastPage: Page | undefined;
  let retryAt = Infinity;
  let frame: Buffer | undefined;

  // If the screencast fails, the trial goes on, and the viewer shows the step pictures instead.
  function moveScreencast(next: Page | undefined): void {
    const onFrame = ({ data }: { data: Buffer }): void => {
      frame = data;
      retryAt = Infinity;
    };
    const stopped = screencastPage?.screencast.stop().catch(() => undefined) ?? Promise.resolve();
    stopped.then(() => next?.screencast.start({ quality: 70, onFrame })).catch(() => undefined);
    screencastPage = next;
    retryAt = performance.now() + FIRST_FRAME_MS;
  }

  function runCommand({ command, text = '', seq = questionSeq }: LinkCommand): void {
    const isStaleAnswer = (command === 'approve' || command === 'reject') && seq !== questionSeq;
    if (command === 'watch') isWatched = true;
    else if (!isStaleAnswer) operator.send({ command, text });
  }

  function runNewCommands(): void {
    const size = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
    if (size <= bytesRead) return;
    const bytes = readFileSync(file);
    const end = bytes.lastIndexOf('\n') + 1;
    const lines = bytes.toString('utf8', bytesRead, end).split('\n').slice(0, -1);
    bytesRead = end;
    for (const line of lines) runCommand(JSON.parse(line) as LinkCommand);
  }

  function updatePicture(): void {
    if (isWatched && (screencastPage !== page() || performance.now() > retryAt)) moveScreencast(page());
    if (!frame) return;
    writeFileSync(`${picture}.tmp`, frame);
    renameSync(`${picture}.tmp`, picture);
    frame = undefined;
  }

  const timer = setInterval(() => {
    try {
      runNewCommands();
      updatePicture();
    } catch (error) {
      console.error(`The viewer lost its link to the trial in ${dir}: ${String(error)}`);
      clearInterval(timer);
    }
  }, POLL_MS).unref();

  listen((event) => {
    if (event.type === 'operator' && event.command === 'waiting') questionSeq = event.seq;
    if (event.type !== 'end') return;
    clearInterval(timer);
    moveScreencast(undefined);
    for (const path of [file, picture]) rmSync(path, { force: true });
  });
}
