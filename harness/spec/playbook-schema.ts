// What a playbook, and a file of steps that it includes, may hold.
import { KindGuard, Type, type Static, type TObject, type TSchema } from '@sinclair/typebox';
import type { AnyAction } from '../../agent/actions/define.ts';
import { ACTIONS, givenTargets, missingChoice } from '../../agent/actions/index.ts';
import { field, fieldTraits, textField } from '../../agent/contract/field.ts';
import { isRecord } from '../../agent/contract/json.ts';
import type { Playbook, PlaybookStep } from '../../agent/contract/playbook.ts';
import { closed, mapOf, oneOf, optional } from '../../agent/contract/schema.ts';
import { DurableTargetSchema } from '../../agent/contract/target.ts';
import { validate, type Problem } from '../../agent/contract/validate.ts';
import { patternMistake } from './match.ts';

const LATEST_VERSION = 2;
const NUMBERED_TARGET =
  'is an element number, which means nothing on another day. Give a role and a name, such as { role: button, name: Save }.';
/** Any other text would always count as true, so an expression or a name without its braces is refused. */
const CONDITION = /^(true|false|yes|no|1|0|(\{\{[^{}]+\}\})*)$/i;
const NOT_A_CONDITION = "must be a variable, such as '{{rush}}', or true or false. A playbook has no expressions.";

const ifField = optional(textField('A {{variable}}. The step is left out when it is empty, false, no or 0.'));

/** A playbook's targets must be durable, because an element number holds only for one observation. */
function stepField(schema: TSchema): TSchema {
  if (!fieldTraits(schema).target) return schema;
  const durable = { ...DurableTargetSchema, description: schema.description };
  return KindGuard.IsOptional(schema) ? optional(durable) : durable;
}

function actionStepSchema({ properties }: TObject): TObject {
  return closed({
    ...Object.fromEntries(Object.entries(properties).map(([key, schema]) => [key, stepField(schema)])),
    mayFail: optional(field(Type.Boolean(), 'Go on to the next step if this one fails.')),
    if: ifField,
  });
}

const ACTION_STEPS = new Map<unknown, TObject>(ACTIONS.map(({ name, schema }) => [name, actionStepSchema(schema)]));
const ActionStepSchema = Type.Union([...ACTION_STEPS.values()]);

const IncludeSchema = closed({
  include: field(Type.String({ minLength: 1 }), 'A file that holds a list of steps, relative to this one.'),
  with: optional(mapOf(Type.String(), 'Variables for the included steps.')),
  if: ifField,
  why: optional(textField('The reason for these steps, for whoever reads the playbook.')),
});
export type Include = Static<typeof IncludeSchema>;
export type WrittenStep = (PlaybookStep & { if?: string }) | Include;

export const StepsSchema = Type.Unsafe<WrittenStep[]>(
  Type.Array(Type.Union([...ACTION_STEPS.values(), IncludeSchema]), { minItems: 1 }),
);

const DismissalSchema = closed({
  text: optional(field(Type.String({ minLength: 1 }), 'Words that the page shows only while the dialog is open.')),
  click: field(DurableTargetSchema, 'The control that closes the dialog.'),
});

const playbookOf = (steps: TSchema): TObject =>
  closed({
    version: field(
      Type.Integer({ minimum: 1, maximum: LATEST_VERSION }),
      'The format of this file. In version 2, names, headers and rows match whole.',
    ),
    source: oneOf(['scripted', 'recorded'], "`recorded` only when a model's run wrote it."),
    model: optional(textField('The model whose run was recorded.')),
    date: optional(textField('The day of the recording.')),
    dismiss: optional(
      field(Type.Array(DismissalSchema), 'Dialogs that may appear at any step, and how to close each.'),
    ),
    steps: field(steps, 'The actions, in order. The last is finish.'),
  });
export const PlaybookSchema = Type.Unsafe<Playbook<WrittenStep>>(playbookOf(StepsSchema));

const AnyStepsSchema = Type.Array(Type.Unknown(), { minItems: 1 });
const OutlineSchema = playbookOf(AnyStepsSchema);

function problemsWith(schema: TSchema, value: unknown): Problem[] {
  const checked = validate(schema, value);
  return 'problems' in checked ? checked.problems : [];
}

const under = (step: string | number, problems: Problem[]): Problem[] =>
  problems.map((problem) => ({ ...problem, path: [step, ...problem.path] }));

/** A step is checked as the kind that it is meant to be, which is clearer and much quicker than the union of every kind. */
function mistakesIn(step: unknown): Problem[] {
  const keys = isRecord(step) ? step : {};
  const numbered = givenTargets(keys as AnyAction).filter(({ value }) => typeof value === 'number');
  if (numbered.length > 0) return numbered.map(({ key }) => ({ path: [key], message: NUMBERED_TARGET }));
  const schema = 'include' in keys ? IncludeSchema : (ACTION_STEPS.get(keys.action) ?? ActionStepSchema);
  const checked = validate<WrittenStep>(schema, step);
  if ('problems' in checked) return checked.problems;
  const { value } = checked;
  if (!CONDITION.test(value.if?.trim() ?? '')) return [{ path: ['if'], message: NOT_A_CONDITION }];
  if ('include' in value) return [];
  const missing = missingChoice(value);
  if (missing) return [{ path: [], message: missing }];
  if (value.action !== 'wait') return [];
  return (['url', 'response'] as const).flatMap((key) => {
    const message = value[key] && patternMistake(value[key]);
    return message ? { path: [key], message } : [];
  });
}

export function stepMistakes(steps: unknown): Problem[] {
  if (!Array.isArray(steps) || steps.length === 0) return problemsWith(AnyStepsSchema, steps);
  return steps.flatMap((step, index) => under(index, mistakesIn(step)));
}

export function playbookMistakes(value: unknown): Problem[] {
  const { version, steps } = isRecord(value) ? value : {};
  if (typeof version === 'number' && version > LATEST_VERSION) {
    const message = `is ${version}, and this Proofrun reads versions up to ${LATEST_VERSION}. Upgrade Proofrun, or record it again.`;
    return [{ path: ['version'], message }];
  }
  const inSteps = Array.isArray(steps) && steps.length > 0 ? under('steps', stepMistakes(steps)) : [];
  return [...problemsWith(OutlineSchema, value), ...inSteps];
}
