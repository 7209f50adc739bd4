// The `collect` action: the planner says where the data is, and code reads it.
import { Type, type Static } from '@sinclair/typebox';
import { closed, mapOf, optional } from './schema.ts';
import { TargetSchema } from './target.ts';

const text = Type.String();

/** One value on the page. A bare string is its label. In every text here, `*` stands for any text. */
const FactSchema = Type.Union([
  text,
  closed({
    row: optional(text),
    column: optional(text),
    after: optional(text),
    before: optional(text),
    /** The name of a control with this role, such as the page's heading; for a url column, its address. */
    role: optional(text),
    /** `url` or `title` of the page itself. */
    page: optional(text),
    nth: optional(Type.Integer()),
  }),
]);
export type Fact = Static<typeof FactSchema>;

/** Each map is keyed by column. A key that is not one of the task's columns is kept aside, for formulas, `where` and `each`. */
export const collectFields = {
  /** A table: each column by its header. */
  headers: optional(mapOf(text)),
  /** Which table, when several fit: words in its caption, in the heading above it or in one of its cells. */
  table: optional(text),
  /** Any repeated layout: one row as the page shows it. */
  like: optional(mapOf(text)),
  /** What `like` becomes in a playbook: a CSS selector for the rows and a path for each field. */
  pattern: optional(closed({ rows: text, fields: mapOf(text) })),
  /** Single values. Alone they make one row; beside `headers`, `like` or `pattern` they go into every row. */
  facts: optional(mapOf(FactSchema)),
  /** Values that the planner states itself. */
  values: optional(mapOf(text)),
  /** Columns that a recorded run stated and that cannot be read again. Replay leaves them empty and says so. */
  unread: optional(Type.Array(text)),
  /** Arithmetic over other columns, such as `round(profit / revenue * 100, 1)`. */
  formulas: optional(mapOf(text)),
  /** Keep the rows whose cell matches. A leading `!` keeps those that do not. */
  where: optional(mapOf(text)),
  /** A column to order by before `limit` applies; `-name` for largest or newest first. */
  sort: optional(text),
  limit: optional(Type.Integer({ minimum: 1 })),
  /** Go on through the pages with this control. */
  next: optional(TargetSchema),
  /** Go on scrolling, for lists that are virtualised or grow. */
  scroll: optional(Type.Boolean()),
  /** A column of links in the rows collected so far: open each, and join `facts` from that page to its row. */
  each: optional(text),
  /** Save a full-page screenshot of each page that `each` opens. */
  screenshot: optional(Type.Boolean()),
  /** Add to the rows that have the same value in this column, or with `last` to the latest row, making no new ones. */
  join: optional(text),
  /** Drop the rows collected so far. */
  replace: optional(Type.Boolean()),
};
