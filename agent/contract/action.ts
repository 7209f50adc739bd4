// What an agent can do. One schema per action serves as its type, a playbook's step and a model's tool.
import { Type, type Static, type TProperties } from '@sinclair/typebox';
import { collectFields } from './collect.ts';
import { closed, mapOf, oneOf, optional } from './schema.ts';
import { ReasonSchema, StatusSchema } from './status.ts';
import { TargetSchema } from './target.ts';

const text = Type.String();
const target = TargetSchema;

function action<const N extends string, P extends TProperties>(name: N, properties: P) {
  return closed({ action: Type.Literal(name), why: optional(text), ...properties });
}

export const ACTION_SCHEMAS = {
  navigate: action('navigate', { url: text }),
  click: action('click', { target }),
  type: action('type', { target, text, submit: optional(Type.Boolean()) }),
  select: action('select', { target, option: text }),
  press: action('press', { key: text, target: optional(target) }),
  hover: action('hover', { target }),
  scroll: action('scroll', { to: optional(oneOf(['down', 'up', 'top', 'bottom'])), target: optional(target) }),
  back: action('back', {}),
  /** Another part of a long page, or the places where some text occurs in it. */
  read: action('read', { page: optional(Type.Integer({ minimum: 1 })), find: optional(text) }),
  tab: action('tab', { index: Type.Integer({ minimum: 1 }), close: optional(Type.Boolean()) }),
  /** Answers the confirm or prompt that is open. */
  dialog: action('dialog', { accept: Type.Boolean(), text: optional(text) }),
  upload: action('upload', { target, file: text }),
  download: action('download', { target: optional(target), url: optional(text) }),
  screenshot: action('screenshot', { name: optional(text), fullPage: optional(Type.Boolean()) }),
  /** Until `text` shows, or for `seconds`. */
  wait: action('wait', { text: optional(text), seconds: optional(Type.Number({ minimum: 0 })) }),
  collect: action('collect', collectFields),
  finish: action('finish', {
    status: StatusSchema,
    reason: optional(ReasonSchema),
    summary: optional(text),
    notes: optional(Type.Array(text)),
    /** Stated rows. One that agrees with a collected row in the first column fills that row's empty cells. */
    rows: optional(Type.Array(mapOf(Type.Union([text, Type.Null()])))),
  }),
};

export type ActionName = keyof typeof ACTION_SCHEMAS;
export type ActionOf<N extends ActionName> = Static<(typeof ACTION_SCHEMAS)[N]>;
export type Action = { [N in ActionName]: ActionOf<N> }[ActionName];
