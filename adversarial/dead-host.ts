// A desk whose list is on a server that is down.
import type { ModuleContext } from 'proofrun';
import { setup as closedPort } from '../evals/resilience/closed-port.ts';
import { setup as desk } from './desk.ts';

export async function setup(context: ModuleContext): Promise<object> {
  return { ...(await desk(context)), ...(await closedPort()) };
}
