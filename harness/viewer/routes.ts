// The viewer's data and controls. Only its own page calls these, so they are not a public interface.
import { readFile } from 'node:fs/promises';
import { basename, extname, join } from 'node:path';
import { Type, type Static, type TSchema } from '@sinclair/typebox';
import { Hono, type Context } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { HTTPException } from 'hono/http-exception';
import { streamSSE } from 'hono/streaming';
import { HarnessError, messageOf } from '../../agent/contract/errors.ts';
import { closed, optional } from '../../agent/contract/schema.ts';
import { validate } from '../../agent/contract/validate.ts';
import { LinkCommandSchema, LIVE_PICTURE, sendCommand } from '../run/link.ts';
import { saveAsEval } from '../run/save-eval.ts';
import type { Launcher } from './launcher.ts';
import type { Trials } from './trials.ts';

const BODY_BYTES = 64 * 1024;
const PICTURES: Record<string, string> = { '.jpg': 'image/jpeg', '.jpeg': 'image/jpeg', '.png': 'image/png' };

const text = optional(Type.String());
const LaunchSchema = closed({ preset: text, goal: text, url: text, approve: optional(Type.Boolean()) });
const SaveSchema = closed({ name: Type.String() });

async function bodyOf<T extends TSchema>(c: Context, schema: T): Promise<Static<T>> {
  const json: unknown = await c.req.json().catch(() => undefined);
  const result = validate<Static<T>>(schema, json);
  if ('value' in result) return result.value;
  throw new HarnessError(
    result.problems.map(({ path, message }) => `${path.join('.') || 'The request'}: ${message}`).join('\n'),
  );
}

/** What a site sent stays a download, so that it can never run as the viewer's own page. */
async function sendFile(c: Context, path: string): Promise<Response> {
  const bytes = await readFile(path).catch(() => undefined);
  if (!bytes)
    return basename(path) === LIVE_PICTURE ? c.body(null, 204) : c.json({ error: 'There is no such file.' }, 404);
  const picture = PICTURES[extname(path)];
  const download = {
    'content-type': 'application/octet-stream',
    'content-disposition': `attachment; filename="${basename(path)}"`,
  };
  return c.body(new Uint8Array(bytes), 200, picture ? { 'content-type': picture } : download);
}

export function routes(trials: Trials, launcher?: Launcher): Hono {
  const app = new Hono();
  app.use(
    bodyLimit({
      maxSize: BODY_BYTES,
      onError: (c) => c.json({ error: `A request may hold ${BODY_BYTES} bytes at most.` }, 413),
    }),
  );

  function dirOf(c: Context): string {
    const dir = trials.find(c.req.param('run') ?? '', c.req.param('trial') ?? '');
    if (!dir) throw new HTTPException(404, { message: 'There is no such trial.' });
    return dir;
  }

  app.get('/launchpad', (c) => c.json(launcher?.launchpad() ?? null));
  app.get('/trials', (c) => c.json(trials.list()));

  app.post('/trials', async (c) => {
    const launch = await bodyOf(c, LaunchSchema);
    if (!launcher) throw new HarnessError('This viewer only watches. Start trials from `proofrun serve`.');
    if (launcher.activeRuns >= launcher.maxRuns)
      return c.json(
        { error: `Sorry, the limit of ${launcher.maxRuns} at once is reached. Please try again when a run ends.` },
        429,
      );
    return c.json(trials.entry(await launcher.start(launch)), 201);
  });

  app.get('/trials/:run/:trial/events', (c) => {
    const dir = dirOf(c);
    const seen = Number(c.req.header('last-event-id') ?? -1);
    if (trials.entry(dir).outcome === 'running') sendCommand(dir, { command: 'watch' });
    return streamSSE(c, async (stream) => {
      const gone = new AbortController();
      stream.onAbort(() => gone.abort());
      let id = 0;
      try {
        for await (const data of trials.stream(dir, gone.signal)) {
          if (id > seen) await stream.writeSSE({ id: String(id), data, retry: 500 });
          id++;
        }
      } catch (error) {
        await stream.writeSSE({ data: JSON.stringify({ type: 'end', outcome: 'error', error: messageOf(error) }) });
      }
    });
  });

  app.post('/trials/:run/:trial/commands', async (c) => {
    const dir = dirOf(c);
    const command = await bodyOf(c, LinkCommandSchema);
    if (trials.entry(dir).outcome !== 'running') return c.json({ error: 'This trial has ended.' }, 409);
    sendCommand(dir, command);
    return c.json({}, 202);
  });

  app.post('/trials/:run/:trial/save', async (c) => {
    const { name } = await bodyOf(c, SaveSchema);
    if (!/^\w[\w-]{0,59}$/.test(name))
      throw new HarnessError('Name the eval with up to 60 letters, digits and dashes.');
    return c.json({ files: saveAsEval(dirOf(c), join('evals', `${name}.eval.yaml`)) }, 201);
  });

  app.get('/trials/:run/:trial/live', (c) => sendFile(c, join(dirOf(c), LIVE_PICTURE)));
  app.get('/trials/:run/:trial/artifacts/:name{[\\w][\\w.-]*}', (c) =>
    sendFile(c, join(dirOf(c), 'artifacts', c.req.param('name'))),
  );
  return app;
}
