// The shapes that a spec's keys are built from.
import { Type, type TOptional, type TSchema } from '@sinclair/typebox';
import { optional } from '../../agent/contract/schema.ts';

export const text = Type.String({ minLength: 1 });
export const oneOrMore = <T extends TSchema>(item: T) => Type.Union([item, Type.Array(item, { minItems: 1 })]);
/** `must` describes a required key, and `may` an optional one. Editors show the description as a hint. */
export const must = <T extends TSchema>(schema: T, description: string): T => ({ ...schema, description });
export const may = <T extends TSchema>(schema: T, description: string): TOptional<T> =>
  optional(must(schema, description));
