// Replaces each {{name}} in a value with the trial's variable of that name.
import { HarnessError } from '../../agent/contract/errors.ts';
import { didYouMean } from '../../agent/contract/validate.ts';

export const VARIABLE = /\{\{\s*([A-Za-z_][\w.-]*)\s*\}\}/g;
/** Doubled braces are an escape: {{{{name}}}} is the text {{name}}. A backslash would clash with paths and patterns. */
const ESCAPE_OR_NAME = /\{\{(\{\{[^{}]*\}\})\}\}|\{\{([^{}]+)\}\}/g;

/** Other text in braces, such as {{Unit price}} or {{#each rows}}, is a variable only if one has that name. */
export const mustHaveValue = (name: string): boolean => /^[A-Za-z_][\w.-]*$/.test(name);

function mapStrings(item: unknown, change: (text: string) => string): unknown {
  if (typeof item === 'string') return change(item);
  if (Array.isArray(item)) return item.map((each) => mapStrings(each, change));
  if (typeof item !== 'object' || item === null) return item;
  return Object.fromEntries(Object.entries(item).map(([key, each]) => [key, mapStrings(each, change)]));
}

/** Lists the names that stand in braces anywhere in a value. */
export function variablesIn(value: unknown): string[] {
  const names = new Set<string>();
  mapStrings(value, (text) => {
    for (const [, , name] of text.matchAll(ESCAPE_OR_NAME)) if (name) names.add(name.trim());
    return text;
  });
  return [...names];
}

/** `keep` names the secrets, which are left unfilled. A {{name}} inside a variable's value is not filled in. */
export function fillVariables<T>(value: T, vars: Record<string, string>, keep: string[] = [], place?: string): T {
  function refuse(message: string): never {
    throw new HarnessError(place ? `${place}: ${message}` : message);
  }
  function unescape(text: string): string {
    if (!keep.includes(text.slice(2, -2).trim())) return text;
    return refuse(`${text} cannot be written as text, because the secret would be typed. Rename the secret.`);
  }
  function lookUp(whole: string, name: string): string {
    if (keep.includes(name)) return `{{${name}}}`;
    if (Object.hasOwn(vars, name)) return vars[name] ?? '';
    if (!mustHaveValue(name)) return whole;
    if (name === 'seed') refuse('{{seed}} has no value. Give the spec a list of seeds.');
    const hint =
      didYouMean(name, [...Object.keys(vars), ...keep]) ||
      ` A variable is a column of the cases, a secret, seed, trialId, or what the module's setup returns. For the text itself, write {{{{${name}}}}}.`;
    return refuse(`{{${name}}} has no value.${hint}`);
  }
  const fill = (whole: string, escaped?: string, name = ''): string =>
    escaped ? unescape(escaped) : lookUp(whole, name.trim());
  return mapStrings(value, (text) => text.replace(ESCAPE_OR_NAME, fill)) as T;
}
