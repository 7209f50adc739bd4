// Puts a trial's variables in the place of each {{name}}.
import { HarnessError } from '../../agent/contract/errors.ts';
import { didYouMean } from '../../agent/contract/validate.ts';

export const VARIABLE = /\{\{\s*([A-Za-z_][\w.-]*)\s*\}\}/g;

/** Names in `keep`, the secrets, stay as they are. A variable's value is never searched for more names. */
export function fill<T>(value: T, vars: Record<string, string>, keep: string[] = [], place?: string): T {
  function lookUp(_: string, name: string): string {
    if (keep.includes(name)) return `{{${name}}}`;
    if (Object.hasOwn(vars, name)) return vars[name] ?? '';
    const known = [...Object.keys(vars), ...keep];
    const hint =
      name === 'seed'
        ? ' Give the spec a list of seeds.'
        : didYouMean(name, known) || ` A variable is a secret, seed, trialId, or what the module's setup returns.`;
    throw new HarnessError(`${place ? `${place}: ` : ''}{{${name}}} has no value.${hint}`);
  }
  function walk(item: unknown): unknown {
    if (typeof item === 'string') return item.replace(VARIABLE, lookUp);
    if (Array.isArray(item)) return item.map(walk);
    if (typeof item !== 'object' || item === null) return item;
    return Object.fromEntries(Object.entries(item).map(([key, each]) => [key, walk(each)]));
  }
  return walk(value) as T;
}
