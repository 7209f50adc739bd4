// The fields of an action. Each is a schema, with traits that tell the runner and the recorder how to treat it.
import { Type, type TSchema, type TString } from '@sinclair/typebox';

export interface FieldTraits {
  /** The field names an element. It is found before the action runs, and is recorded in its durable form. */
  target?: boolean;
  /** The target need not be a control. It may be a heading, a row or plain text. */
  anyElement?: boolean;
  /** The target is a control, unless its role is `text`. A model is told that it may give words. */
  byText?: boolean;
  /** The action looks for this target itself, because it may be missing, as "Next" is on the last page. */
  foundByAction?: boolean;
  /** A recording writes `{{name}}` wherever the text holds the value of a variable. */
  variables?: boolean;
  /**
   * The field is an address, which a recording makes relative. An address that holds a token will not work again,
   * so the recording finds the link to it on the page and keeps the step that this function returns.
   */
  address?: (link: object) => object;
  /** A recording leaves the field out. */
  unrecorded?: boolean;
  /** An empty string from a model is a real value here. In other optional fields it means "not given". */
  emptyIsValue?: boolean;
  /** A zero from a model means "not given" here, although the schema accepts it. */
  zeroIsUnset?: boolean;
}

/** The key is a symbol so that traits never appear in a published JSON Schema. */
const TRAITS = Symbol('traits');

/** An editor shows `hint` to the author of a playbook. A model is not sent it. */
export function field<T extends TSchema>(schema: T, hint: string, traits: FieldTraits = {}): T {
  return { ...schema, description: hint, [TRAITS]: traits };
}

export function textField(hint: string, traits?: FieldTraits): TString {
  return field(Type.String(), hint, traits);
}

export function fieldTraits(schema: object): FieldTraits {
  return (schema as { [TRAITS]?: FieldTraits })[TRAITS] ?? {};
}
