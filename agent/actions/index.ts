// The list of actions. The Action type, the model's tools, the playbook schema, recording and replay derive from it.
import type { Static, TSchema } from '@sinclair/typebox';
import { fieldTraits, type FieldTraits } from '../contract/field.ts';
import type { Target } from '../contract/target.ts';
import { escapeStars } from '../documents/patterns.ts';
import { collect } from './collect/definition.ts';
import type { ActionDefinition, AnyAction } from './define.ts';
import { download } from './download.ts';
import { finish } from './finish.ts';
import { press, upload } from './form.ts';
import { back, navigate, tab } from './navigate.ts';
import { dialog, look, read, screenshot } from './page.ts';
import { click, hover, scroll } from './pointer.ts';
import { wait } from './wait.ts';
import { check } from './widgets/check.ts';
import { drag } from './widgets/drag.ts';
import { select } from './widgets/select.ts';
import { type } from './widgets/type.ts';

/** A model is shown its tools in this order. */
export const ACTIONS = [
  navigate,
  click,
  type,
  select,
  check,
  press,
  hover,
  drag,
  scroll,
  back,
  read,
  look,
  tab,
  dialog,
  upload,
  download,
  screenshot,
  wait,
  collect,
  finish,
] as const;

export type Action = Static<(typeof ACTIONS)[number]['schema']>;
export type ActionOf<N extends Action['action']> = Extract<Action, { action: N }>;

/** Looks up a name that a model or a user wrote, which may be anything. */
export function findDefinition(name: unknown): (ActionDefinition & { schema: TSchema }) | undefined {
  return ACTIONS.find((definition) => definition.name === name);
}

export function definitionFor({ action }: AnyAction): ActionDefinition {
  return findDefinition(action)!;
}

/** The target for whichever element shows these words. */
export const textTarget = (words: string): Target => ({ role: 'text', name: escapeStars(words) });

/** Says what the action lacks, if its definition needs one of several fields and it has none. */
export function missingChoice(action: AnyAction): string | undefined {
  const group = definitionFor(action).needs?.find((keys) => keys.every((key) => action[key] === undefined));
  return group && `needs ${group.map((key) => `"${key}"`).join(' or ')}.`;
}

/** The fields that are set in an action, each with its traits. */
export function givenFields(action: AnyAction): (FieldTraits & { key: string; value: unknown })[] {
  return Object.entries(findDefinition(action.action)?.fields ?? {})
    .filter(([key]) => action[key] !== undefined)
    .map(([key, schema]) => ({ ...fieldTraits(schema), key, value: action[key] }));
}

export function givenTargets(action: AnyAction): (FieldTraits & { key: string; value: Target })[] {
  return givenFields(action).flatMap((given) => (given.target ? { ...given, value: given.value as Target } : []));
}
