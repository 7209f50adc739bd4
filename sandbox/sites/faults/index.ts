// Pages that are hard to read, hard to use, slow or broken: the site of the resilience evals.
import { Hono } from 'hono';
import { files } from './files.ts';
import { frames } from './frames.ts';
import { hangs } from './hangs.ts';
import { lists } from './lists.ts';
import { walls } from './walls.ts';
import { widgets } from './widgets.ts';

/** Every page is at /faults/TRIAL/NAME, and links to its neighbours by name alone. */
export function faults(origins: { url: string; other: string }): Hono {
  const app = new Hono();
  for (const part of [frames(origins), widgets(), hangs(), files(), lists(), walls()]) app.route('/:trial', part);
  return app;
}
