// The extension point for actions. A definition holds everything that Proofrun knows about one action.
import { Type } from '@sinclair/typebox';
import type { Static, TLiteral, TObject, TOptional, TProperties, TSchema, TString } from '@sinclair/typebox';
import type { Found, PageContext } from '../browser/locate.ts';
import { field, textField } from '../contract/field.ts';
import type { ActResult, Vision } from '../contract/observation.ts';
import { closed, optional } from '../contract/schema.ts';
import type { Target, TargetField } from '../contract/target.ts';
import type { Limits, Task } from '../contract/task.ts';
import type { createCollector } from './collect/index.ts';

export interface ActionContext extends PageContext {
  collector: ReturnType<typeof createCollector>;
}

/** An action as it is seen by code that handles every kind alike. */
export type AnyAction = { action: string; [field: string]: unknown };

/** The elements that an action's targets were resolved to, by the name of the field. */
export type FoundTargets = Record<string, Found | undefined>;

export type ToolTask = Pick<Task, 'columns' | 'files'> & { vision?: Vision };

export interface ToolOptions {
  description: string;
  /** The model is not shown these fields. */
  hidden?: string[];
  /** The model is asked for these fields, although they are optional in a playbook. */
  required?: string[];
  /** The model is offered only these values of a field. */
  choices?: Record<string, string[]>;
}

/** What the recorder knows about a step that has run. */
interface RecordedStep {
  ms: number;
  /** Whether the text is data that may differ in the next trial, such as an order number. */
  mayChange(text: string): boolean;
}

/** An action whose effect must be read back returns `confirm`, which is called once the page has settled. */
export type Acted = ActResult | { confirm(): Promise<ActResult> };

export interface ActionDefinition<A = AnyAction, T = FoundTargets> {
  name: string;
  /** The schema of each field. Build them with `field`, `textField` and `targetField`. */
  fields: TProperties;
  /** Groups of optional fields. A playbook's step must give at least one field of each group. */
  needs?: string[][];
  /** The text for the model. A function can fit the tool to the task, or return undefined to withhold it. */
  tool: string | ((task: ToolTask) => ToolOptions | undefined);
  /** The reason that is shown for a playbook's step that gives none. */
  why: string;
  /** The action in words, for the live feed and for an operator who has to approve it. */
  describe(action: A, nameTarget: (target: Target) => string): string;
  /** Does the action. To fail, throw an ActionError or return a result with a `failure`. */
  run(context: ActionContext, action: A, found: T): Promise<Acted> | Acted;

  /** By default the action has one deadline, and the page settles after it. With false, `run` sets its own deadlines. */
  settles?: false;
  /** The action may scroll the page, so settling also waits for what scrolling loads. */
  scrolls?: true;
  /** Seconds to add to the action's deadline. */
  extraSeconds?(limits: Limits): number;
  /** With false, the action runs even after the browser has died, and leaves an open dialog alone. */
  needsPage?: false;
  /** An open dialog is dismissed before any action that does not set this. */
  answersDialog?: true;
  /** The action may rely on where the step before it left the focus, so that step does not take the focus away. */
  needsFocus?: boolean;
  /** Whether a step picture is taken afterwards. By default one is taken if the action settles. */
  takesPicture?(action: A): boolean;

  /** With false, a recording leaves the action out. */
  recorded?: false;
  /** Returns another step to record in place of this one, when this one would not replay. */
  recordInstead?(action: A, step: RecordedStep): AnyAction | undefined;
  /** Replay reports a timeout of this action as an unreachable site. */
  opensPage?: true;
  /** Whether the action fills in a form without sending it. Replay uses this to find the steps of a sign-in. */
  fillsForm?(action: A): boolean;
  /** Whether the action enters a secret, which replay takes as a sign of a sign-in. */
  entersSecret?(action: A): boolean;
}

type ActionSchema<N extends string, F extends TProperties> = TObject<
  { action: TLiteral<N>; why: TOptional<TString> } & F
>;

type FoundFor<F> = {
  [K in keyof F as F[K] extends TargetField ? K : never]: F[K] extends TOptional<TSchema> ? Found | undefined : Found;
};

export function defineAction<const N extends string, F extends TProperties>(
  definition: { name: N; fields: F } & NoInfer<ActionDefinition<Static<ActionSchema<N, F>>, FoundFor<F>>>,
): ActionDefinition & { schema: ActionSchema<N, F> } {
  const schema = closed({
    action: field(Type.Literal(definition.name), 'What this step does.'),
    why: optional(textField('The reason for this step, in plain words.')),
    ...definition.fields,
  });
  // The functions lose their exact parameter types here. That is safe, because an action is only ever passed to the
  // definition that has its name.
  return { ...definition, schema } as unknown as ActionDefinition & { schema: ActionSchema<N, F> };
}
