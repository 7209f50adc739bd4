// Tells the research evals where the sandbox's second origin is, as {{other}}.
import type { ModuleContext } from 'proofrun';
import { askSandbox } from '../back-office.ts';

export async function setup({ baseURL }: ModuleContext) {
  const { other } = await askSandbox<{ other: string }>(baseURL, '/origins');
  return { other };
}
