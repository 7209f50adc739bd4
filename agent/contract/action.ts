// The types of the actions. They are derived from the list of definitions, so this file only passes them on.
export type { Action, ActionOf } from '../actions/index.ts';
