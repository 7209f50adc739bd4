// Helpers for building schemas. What users write is `closed`, to catch typos. What Proofrun saves is `open`.
import { KindGuard, Type, type TObject, type TOptional, type TProperties } from '@sinclair/typebox';
import type { TSchema, TUnsafe } from '@sinclair/typebox';

/** An object that refuses unknown keys. */
export function closed<T extends TProperties>(properties: T, description?: string): TObject<T> {
  return Type.Object(properties, { additionalProperties: false, ...(description && { description }) });
}

/** An object that allows unknown keys, because a later release may add some. An `unchecked` key may be missing. */
export function open<T extends TProperties>(properties: T): TObject<T> {
  const schema = Type.Object(properties);
  const required = (schema.required ?? []) as string[];
  return { ...schema, required: required.filter((key) => !KindGuard.IsUnknown(properties[key])) };
}

/** A value that has the type `T` in TypeScript, but is validated only against a looser schema. */
export function loose<T>(schema: TSchema): TUnsafe<T> {
  return Type.Unsafe<T>(schema);
}

/** A value that a user's code supplies and Proofrun saves as it is, so a saved file may hold anything in its place. */
export function unchecked<T>(): TUnsafe<T> {
  return loose<T>(Type.Unknown());
}

/** One string from a list. A plain `enum` gives clearer errors than a union, and costs a model fewer tokens. */
export function oneOf<const T extends readonly string[]>(values: T, description?: string): TUnsafe<T[number]> {
  return Type.Unsafe<T[number]>({ type: 'string', enum: values, ...(description && { description }) });
}

/** An object whose keys the user chooses. */
export function mapOf<T extends TSchema>(value: T, description?: string): TUnsafe<Record<string, T['static']>> {
  return Type.Unsafe({ type: 'object', additionalProperties: value, ...(description && { description }) });
}

export function optional<T extends TSchema>(schema: T): TOptional<T> {
  return Type.Optional(schema) as TOptional<T>;
}

export const nullable = <T extends TSchema>(schema: T) => Type.Union([schema, Type.Null()]);
export const string = Type.String();
export const number = Type.Number();
export const boolean = Type.Boolean();
