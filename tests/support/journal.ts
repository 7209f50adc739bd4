// A journal that keeps everything in memory, for tests of parts below the harness.
import { createHash } from 'node:crypto';

export function memoryJournal() {
  const journal = {
    step: 0,
    events: [],
    /** Artifact path to its bytes. */
    files: new Map(),
    nextStep: () => ++journal.step,
    emit: (event) =>
      void journal.events.push({
        ...event,
        seq: journal.events.length,
        at: new Date().toISOString(),
        step: journal.step,
      }),
    save({ name, body, ...rest }) {
      const bytes = Buffer.from(body);
      const sha256 = createHash('sha256').update(bytes).digest('hex');
      const path = `${journal.files.size}-${name}`;
      const artifact = { ...rest, path, sha256, bytes: bytes.length, at: new Date().toISOString(), step: journal.step };
      journal.files.set(path, bytes);
      journal.emit({ type: 'artifact', artifact });
      return artifact;
    },
  };
  return journal;
}
