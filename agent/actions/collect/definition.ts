// The collect action: the planner says where the data is, and code reads it.
import { Type } from '@sinclair/typebox';
import { FactSchema } from '../../contract/collect.ts';
import { field, textField } from '../../contract/field.ts';
import type { ActResult } from '../../contract/observation.ts';
import { closed, mapOf, optional } from '../../contract/schema.ts';
import { targetField } from '../../contract/target.ts';
import { defineAction } from '../define.ts';
import { recoverFrom, withRefusals } from '../results.ts';

const TOOL_TEXT = `Add rows: you point, code reads the whole page, unshown parts too. Maps are keyed by column; other keys are kept for formulas, where, sort and each. In any text here, * is a wildcard. Give one of:
headers: a table, {column: its header, "" if it has none}; table: words near it, if several fit.
like: any repeated layout, {column: its text in ONE item as shown, such as "12 points"; for a url column, the link's text}.
facts: single values, making one row or added to every row. Such as {a:"its label", b:{row:"Sales",column:"Q*",nth:1}, c:{after:"by",before:"on"}, d:{role:"heading"}, e:{page:"url"}}.
Options:
next: the next-page control (or page number 2), to read ALL pages in this call. pages: only that many, if the goal says so. scroll: read a growing list.
each: a column of links collected earlier; opens each and adds facts to its row (screenshot: one of each).
join: a column, or "last": fill existing rows. replace: drop earlier rows.
formulas: {column:"round(a/b*100,1)"}. where: {column:"whole cell"|"!Total*"}. sort: column or -column. limit: the first N rows. skip: first cells of the only rows to leave out.
A PDF that was opened or downloaded is read whole, by headers or facts. from: page or pdf, if both fit.
values: what you state yourself, only if it cannot be read.`;

/** A key that is not one of the task's columns is kept aside, where `formulas`, `where` and `each` can use it. */
const byColumn = mapOf(Type.String());

const PatternSchema = closed({
  rows: textField('A CSS selector for the rows.'),
  fields: field(byColumn, 'The path to each field within a row.'),
});

export const collect = defineAction({
  name: 'collect',
  fields: {
    headers: optional(field(byColumn, 'Read a table: each column by its header.')),
    table: optional(textField('Which table: words in its caption, its heading or a cell.')),
    from: optional(
      field(Type.Union([Type.Literal('page'), Type.Literal('pdf')]), 'Which to read, after a PDF was downloaded.'),
    ),
    like: optional(field(byColumn, 'Read a repeated layout: one row as the page shows it.')),
    /** A recording turns `like` into this. */
    pattern: optional(field(PatternSchema, 'A repeated layout, in a form that holds no values.')),
    /** Facts alone make one row. With `headers`, `like` or `pattern`, they go into every row. */
    facts: optional(field(mapOf(FactSchema), 'Single values, each by its label or its surroundings.')),
    values: optional(field(byColumn, 'Stated values. The verifier looks for each in what was observed.')),
    unread: optional(field(Type.Array(Type.String()), 'Columns that replay cannot read, and leaves empty.')),
    formulas: optional(field(byColumn, 'Arithmetic over other columns.')),
    where: optional(
      field(byColumn, 'Keep the rows whose cell matches. A leading ! keeps the others.', { variables: true }),
    ),
    skip: optional(
      field(Type.Array(Type.String()), 'Rows to set aside: each by its first cell, or (section), (sum) or (header).'),
    ),
    sort: optional(textField('A column to order by; -name for the largest first.')),
    limit: optional(field(Type.Integer({ minimum: 1 }), 'At most this many rows.')),
    next: optional(
      targetField({
        hint: 'Go on through the pages with this control, or from this page number.',
        foundByAction: true,
      }),
    ),
    pages: optional(field(Type.Integer({ minimum: 1 }), 'Read only this many pages of the list.')),
    scroll: optional(field(Type.Boolean(), 'Go on scrolling, for a list that grows.')),
    each: optional(textField('A column of links: open each, and join its facts to the row.')),
    screenshot: optional(field(Type.Boolean(), 'Save a full-page screenshot of each page that is opened.')),
    /** With `join: last`, the values go into the latest row. A join never makes a new row. */
    join: optional(textField('Add to the rows that have the same value in this column.')),
    replace: optional(field(Type.Boolean(), 'Drop the rows collected so far.')),
  },
  tool: ({ columns = {} }) =>
    Object.keys(columns).length > 0 ? { description: TOOL_TEXT, hidden: ['pattern', 'unread'] } : undefined,
  why: 'Read the data from the page.',
  settles: false,
  takesPicture: ({ next, scroll, each }) => Boolean(next ?? scroll ?? each),
  describe({ headers, like, pattern, facts, values, formulas, each, next }, nameTarget) {
    const columns = Object.keys({ ...headers, ...like, ...pattern?.fields, ...facts, ...values, ...formulas });
    const fromEach = each ? ` from each ${each}` : '';
    const paging = next ? ` through every page by ${nameTarget(next)}` : '';
    return `collect ${columns.join(', ') || 'rows'}${fromEach}${paging}`;
  },
  async run({ session, collector }, action): Promise<ActResult> {
    try {
      return withRefusals(session, await collector.collect(action));
    } catch (error) {
      const result = await recoverFrom(session, error);
      return { failure: 'target', ...result, incomplete: result.message };
    }
  },
});
