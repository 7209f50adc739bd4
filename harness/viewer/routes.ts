// The viewer's API routes. Only its own page calls them, so they are not a public interface.
import { readFile } from 'node:fs/promises';
import { basename, extname, join } from 'node:path';
import type { Static, TSchema } from '@sinclair/typebox';
import { Hono, type Context } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { HTTPException } from 'hono/http-exception';
import { streamSSE } from 'hono/streaming';
import { HarnessError, errorMessage } from '../../agent/contract/errors.ts';
import { eventsOf } from '../../agent/contract/events.ts';
import { rowValues } from '../../agent/contract/result.ts';
import { closed, string } from '../../agent/contract/schema.ts';
import { validate } from '../../agent/contract/validate.ts';
import { LinkCommandSchema, LIVE_PICTURE, sendCommand, type LinkCommand } from '../control/link.ts';
import { isPlaybook } from '../score/text.ts';
import { toCsv } from '../trial/store/csv.ts';
import { readEvents, readTrial } from '../trial/store/trial-files.ts';
import type { Browsed } from './api.ts';
import type { Catalogue } from './catalogue.ts';
import { compareTrials } from './compare.ts';
import { keepAsEval } from './keep.ts';
import { LaunchSchema, type Launcher } from './launcher.ts';
import type { Readers } from './readers.ts';
import { search } from './search.ts';
import { sourcePage } from './source.ts';
import { streamEvents } from './stream.ts';

const MAX_LISTED = 200;
const MAX_BODY_BYTES = 64 * 1024;
const PICTURES: Record<string, string> = { '.jpg': 'image/jpeg', '.jpeg': 'image/jpeg', '.png': 'image/png' };

const SaveSchema = closed({ name: string });

async function parseBody<T extends TSchema>(c: Context, schema: T): Promise<Static<T>> {
  const json: unknown = await c.req.json().catch(() => undefined);
  const result = validate<Static<T>>(schema, json);
  if ('value' in result) return result.value;
  const problems = result.problems.map(({ path, message }) => `${path.join('.') || 'The request'}: ${message}`);
  throw new HarnessError(problems.join('\n'));
}

function downloadHeaders(name: string): Record<string, string> {
  return { 'content-type': 'application/octet-stream', 'content-disposition': `attachment; filename="${name}"` };
}

/** Any file but a picture is sent as a download, so that HTML saved from a site cannot run on the viewer's origin. */
async function sendFile(c: Context, path: string): Promise<Response> {
  const bytes = await readFile(path).catch(() => undefined);
  if (!bytes)
    return basename(path) === LIVE_PICTURE ? c.body(null, 204) : c.json({ error: 'There is no such file.' }, 404);
  const picture = PICTURES[extname(path)];
  return c.body(new Uint8Array(bytes), 200, picture ? { 'content-type': picture } : downloadHeaders(basename(path)));
}

/** Why the command could have no effect on this trial, if that is so. */
function whyUseless(dir: string, { command }: LinkCommand): string | undefined {
  const [start] = eventsOf(readEvents(dir), 'start');
  if (start?.capabilities.ownLoop && ['pause', 'steer', 'approve-steps'].includes(command))
    return 'An agent with its own loop can only be stopped.';
  return command === 'steer' && start && isPlaybook(start.source) ? 'A playbook cannot be steered.' : undefined;
}

export function routes(trials: Catalogue, readers: Readers, launcher?: Launcher): Hono {
  const app = new Hono();
  const tooLarge = { error: `A request may hold ${MAX_BODY_BYTES} bytes at most.` };
  app.use(bodyLimit({ maxSize: MAX_BODY_BYTES, onError: (c) => c.json(tooLarge, 413) }));

  function trialDir(c: Context, side = ''): string {
    const dir = trials.find(c.req.param(`run${side}`) ?? '', c.req.param(`trial${side}`) ?? '');
    if (!dir) throw new HTTPException(404, { message: 'There is no such trial.' });
    return dir;
  }

  app.get('/launchpad', (c) => c.json(launcher?.launchpad() ?? null));
  app.get('/trials', async (c) => c.json((await trials.list(true)).slice(0, MAX_LISTED)));
  app.get('/browse', async (c) => {
    const found = search(await trials.list(), c.req.query());
    return c.json({ ...found, isComplete: trials.isComplete, starting: launcher?.starting ?? [] } satisfies Browsed);
  });
  app.get('/compare/:run/:trial/:run2/:trial2', (c) => {
    const dirs = [trialDir(c), trialDir(c, '2')] as const;
    if (dirs.some((dir) => trials.isRunning(dir))) throw new HarnessError('A trial can be compared once it has ended.');
    return c.json(compareTrials(...dirs, (dir) => trials.listing(dir)));
  });
  app.get('/presence', (c) =>
    streamSSE(c, async (stream) => {
      const leaving = new Promise<void>((resolve) => stream.onAbort(resolve));
      await Promise.all([readers.stay(leaving), stream.writeSSE({ data: 'here', retry: 500 })]);
    }),
  );

  app.post('/trials', async (c) => {
    const launch = await parseBody(c, LaunchSchema);
    if (!launcher) throw new HarnessError('This viewer only watches. Start trials from `proofrun serve`.');
    const { maxRuns } = launcher.options;
    const error = `Sorry, the limit of ${maxRuns} at once is reached. Please try again when a run ends.`;
    if (launcher.activeRuns >= maxRuns) return c.json({ error }, 429);
    return c.json(trials.listing(await launcher.start(launch)), 201);
  });

  app.get('/trials/:run/:trial/events', (c) => {
    const dir = trialDir(c);
    const lastSentId = Number(c.req.header('last-event-id') ?? -1);
    if (trials.isRunning(dir)) sendCommand(dir, { command: 'watch' });
    return streamSSE(c, async (stream) => {
      const disconnected = new AbortController();
      stream.onAbort(() => disconnected.abort());
      let id = 0;
      try {
        for await (const data of streamEvents(dir, () => trials.isRunning(dir), disconnected.signal)) {
          if (id > lastSentId) await stream.writeSSE({ id: String(id), data, retry: 500 });
          id++;
        }
      } catch (error) {
        await stream.writeSSE({ data: JSON.stringify({ type: 'end', outcome: 'error', error: errorMessage(error) }) });
      }
    });
  });

  app.post('/trials/:run/:trial/commands', async (c) => {
    const dir = trialDir(c);
    const command = await parseBody(c, LinkCommandSchema);
    if (!trials.isRunning(dir)) return c.json({ error: 'This trial has ended.' }, 409);
    const error = whyUseless(dir, command);
    if (error) return c.json({ error }, 409);
    sendCommand(dir, command);
    return c.json({}, 202);
  });

  app.post('/trials/:run/:trial/save', async (c) => {
    const { name } = await parseBody(c, SaveSchema);
    return c.json(keepAsEval(trialDir(c), name, launcher?.options.settings.agent), 201);
  });

  app.get('/trials/:run/:trial/source', (c) =>
    c.json(sourcePage(readTrial(trialDir(c)), Number(c.req.query('row')), c.req.query('column') ?? '')),
  );
  // A trial saves its CSV as it ends, so one that is running or was interrupted has only this.
  app.get('/trials/:run/:trial/rows.csv', (c) => {
    const { task, rows } = readTrial(trialDir(c));
    const csv = toCsv(Object.keys(task.columns ?? rows[0] ?? {}), rows.map(rowValues));
    return c.body(csv, 200, downloadHeaders('rows-so-far.csv'));
  });

  app.get('/trials/:run/:trial/live', (c) => sendFile(c, join(trialDir(c), LIVE_PICTURE)));
  app.get('/trials/:run/:trial/artifacts/:name{[\\w][\\w.-]*}', (c) =>
    sendFile(c, join(trialDir(c), 'artifacts', c.req.param('name'))),
  );
  return app;
}
