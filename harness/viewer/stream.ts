// Streams a trial's events to the viewer, whether the trial has finished or is still running.
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { EVENTS_FILE, parseEvent, readTrial } from '../trial/store/trial-files.ts';
import { toEnding } from './ending.ts';

const POLL_MS = 80;
const CHUNK_BYTES = 1 << 20;

/** Start events of the first release have no `capabilities`, which parseEvent fills in. */
function withCapabilities(line: string, place: string): string {
  return line.startsWith('{"type":"start"') ? JSON.stringify(parseEvent(line, place)) : line;
}

/** Yields each event as a line of JSON until the trial ends, and then an Ending. A damaged line is passed on as it is. */
export async function* streamEvents(
  dir: string,
  isRunning: () => boolean,
  signal: AbortSignal,
): AsyncGenerator<string> {
  const file = await open(join(dir, EVENTS_FILE)).catch(() => undefined);
  const decoder = new TextDecoder();
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  let partialLine = '';
  let count = 0;
  try {
    while (file && !signal.aborted) {
      const running = isRunning();
      const { bytesRead } = await file.read(buffer, 0, CHUNK_BYTES);
      const lines = (partialLine + decoder.decode(buffer.subarray(0, bytesRead), { stream: true })).split('\n');
      partialLine = lines.pop() ?? '';
      for (const line of lines.filter((each) => !each.startsWith('{"type":"end"'))) {
        count++;
        yield withCapabilities(line, dir);
      }
      if (bytesRead > 0) continue;
      if (!running) break;
      await sleep(POLL_MS);
    }
  } finally {
    await file?.close();
  }
  if (signal.aborted) return;
  const trial = readTrial(dir);
  const { id, task, agent, source, startedAt } = trial;
  if (count === 0)
    yield JSON.stringify({ type: 'start', seq: count++, at: startedAt, step: 0, id, task, agent, source });
  yield JSON.stringify(toEnding(trial, count));
}
