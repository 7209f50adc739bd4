// The spec's `conditions`: the names of built-in ones, and the user's own rules.
import { Type, type Static } from '@sinclair/typebox';
import { closed } from '../../agent/contract/schema.ts';
import { RequestPatternSchema } from '../../agent/contract/task.ts';
import { didYouMean, type Problem } from '../../agent/contract/validate.ts';
import { may, must, text } from './keys.ts';
import { patternMistake } from './match.ts';

/** The name of the plain eval, among its conditions. */
export const BASELINE = 'baseline';
export const BUILT_IN = ['slow', 'flaky', 'popup', 'restyle', 'injection'] as const;
export type BuiltIn = (typeof BUILT_IN)[number];

const RuleSchema = closed({
  name: must(text, "The condition's name in reports."),
  requests: must(RequestPatternSchema, 'The requests to act on, such as GET /api/search*.'),
  status: may(Type.Integer({ minimum: 400, maximum: 599 }), 'Answer with this status, without asking the site.'),
  abort: may(Type.Boolean(), 'Reset the connection, without asking the site.'),
  delay: may(Type.Number({ exclusiveMinimum: 0, maximum: 120 }), 'Seconds by which the answer is late.'),
  times: may(Type.Integer({ minimum: 1 }), 'Act on this many requests at most. The default is all.'),
  rate: may(Type.Number({ exclusiveMinimum: 0, maximum: 1 }), 'The share of the requests to act on, chosen by seed.'),
});
export type Rule = Static<typeof RuleSchema>;

export type Condition = BuiltIn | Rule;
export const ConditionSchema = Type.Unsafe<Condition>(Type.Union([text, RuleSchema]));

export const nameOf = (condition: Condition): string => (typeof condition === 'string' ? condition : condition.name);

function ruleMistake({ name, requests, status, abort, delay }: Rule): string | undefined {
  if ([BASELINE, ...BUILT_IN].includes(name)) return `has the name of a built-in condition, ${name}. Choose another.`;
  if (!/^[\p{L}\p{N}][\p{L}\p{N}_. -]*$/u.test(name)) return 'needs a name of letters, digits, spaces and - _ . only.';
  if (status !== undefined && abort) return 'has both status and abort. A request can end in only one way.';
  if (status === undefined && !abort && delay === undefined) return 'does nothing. Give status, abort or delay.';
  if (/^WS\b/i.test(typeof requests === 'string' ? requests : (requests.method ?? '')))
    return 'names WebSocket messages, which a condition cannot change.';
  return patternMistake(requests);
}

function builtInMistake(name: string): string | undefined {
  if (name === BASELINE) return 'is the plain eval, which always runs. Leave it out.';
  if (BUILT_IN.some((each) => each === name)) return undefined;
  return `must be a rule or one of ${BUILT_IN.join(', ')}, not "${name}".${didYouMean(name, BUILT_IN)}`;
}

export function* conditionProblems(conditions: Condition[] = []): Generator<Problem> {
  const names = conditions.map(nameOf);
  for (const [index, condition] of conditions.entries()) {
    const path = ['conditions', index];
    const mistake = typeof condition === 'string' ? builtInMistake(condition) : ruleMistake(condition);
    if (mistake) yield { path, message: mistake };
    else if (names.indexOf(nameOf(condition)) < index) yield { path, message: `repeats the name ${names[index]}.` };
  }
}
