// The few schema shapes that every contract is built from.
import { Type, type TObject, type TOptional, type TProperties, type TSchema, type TUnsafe } from '@sinclair/typebox';

/** An object that refuses unknown keys. */
export function closed<T extends TProperties>(properties: T, description?: string): TObject<T> {
  return Type.Object(properties, { additionalProperties: false, ...(description && { description }) });
}

/** A string from a list, as a plain `enum`, which reads better in errors and costs a model fewer tokens. */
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
