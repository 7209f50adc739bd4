// A fact is one value that `collect` reads from a page, such as the amount beside the label "Total".
import { Type, type Static } from '@sinclair/typebox';
import { textField } from './field.ts';
import { closed, optional } from './schema.ts';
import { nthField, roleField } from './target.ts';

/** A bare string is the value's label. In every text here, `*` stands for any text. */
export const FactSchema = Type.Union([
  Type.String(),
  closed({
    row: optional(textField("The label of the value's row.", { emptyIsValue: true })),
    column: optional(textField("The header of the value's column.", { emptyIsValue: true })),
    after: optional(textField('The words before the value.')),
    before: optional(textField('The words after the value.')),
    /** The value is the name of an element with this role, such as a heading. A url column gets its address. */
    role: optional(roleField),
    page: optional(textField('url or title, of the page itself.')),
    nth: optional(nthField),
  }),
]);
export type Fact = Static<typeof FactSchema>;
