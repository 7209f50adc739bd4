// What an agent can do. One schema per action serves as its type, a playbook's step and a model's tool.
import { Type, type Static, type TProperties } from '@sinclair/typebox';
import { collectFields } from './collect.ts';
import { closed, mapOf, oneOf } from './schema.ts';
import { ReasonSchema, StatusSchema } from './status.ts';
import { TargetSchema } from './target.ts';

const { Optional } = Type;
const text = Type.String();
const target = TargetSchema;

function action<const N extends string, P extends TProperties>(name: N, properties: P) {
  return closed({ action: Type.Literal(name), why: Optional(text), ...properties });
}

export const ACTION_SCHEMAS = {
  navigate: action('navigate', { url: text }),
  click: action('click', { target }),
  type: action('type', { target, text, submit: Optional(Type.Boolean()) }),
  select: action('select', { target, option: text }),
  press: action('press', { key: text, target: Optional(target) }),
  hover: action('hover', { target }),
  scroll: action('scroll', { to: Optional(oneOf(['down', 'up', 'top', 'bottom'])), target: Optional(target) }),
  back: action('back', {}),
  /** Another part of a long page, or the places where some text occurs in it. */
  read: action('read', { page: Optional(Type.Integer({ minimum: 1 })), find: Optional(text) }),
  tab: action('tab', { index: Type.Integer({ minimum: 1 }), close: Optional(Type.Boolean()) }),
  /** Answers the confirm or prompt that is open. */
  dialog: action('dialog', { accept: Type.Boolean(), text: Optional(text) }),
  upload: action('upload', { target, file: text }),
  download: action('download', { target: Optional(target), url: Optional(text) }),
  screenshot: action('screenshot', { name: Optional(text), fullPage: Optional(Type.Boolean()) }),
  /** Until `text` shows, or for `seconds`. */
  wait: action('wait', { text: Optional(text), seconds: Optional(Type.Number({ minimum: 0 })) }),
  collect: action('collect', collectFields),
  finish: action('finish', {
    status: StatusSchema,
    reason: Optional(ReasonSchema),
    summary: Optional(text),
    notes: Optional(Type.Array(text)),
    /** Stated rows. One that agrees with a collected row in the first column fills that row's empty cells. */
    rows: Optional(Type.Array(mapOf(Type.Union([text, Type.Null()])))),
  }),
};

export type ActionName = keyof typeof ACTION_SCHEMAS;
export type ActionOf<N extends ActionName> = Static<(typeof ACTION_SCHEMAS)[N]>;
export type Action = { [N in ActionName]: ActionOf<N> }[ActionName];
