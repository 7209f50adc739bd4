// Describes the step at which a replay went stale, with the text that would point it at each of the nearest controls.
import { isDeepStrictEqual } from 'node:util';
import { stringify } from 'yaml';
import type { AnyAction } from '../actions/define.ts';
import { givenTargets } from '../actions/index.ts';
import type { ActResult, Miss, NameMiss } from '../contract/observation.ts';
import type { ReplayStep } from '../contract/playbook.ts';
import type { StaleStep } from '../contract/stale.ts';
import type { DurableTarget } from '../contract/target.ts';

const ONE_LINE = { collectionStyle: 'flow', lineWidth: 0, singleQuote: true } as const;

/** Braces that come from the page are doubled, so that they stay text. */
export const escapeBraces = (text: string): string => text.replace(/\{\{[^{}]*\}\}/g, '{{$&}}');

/** The step's key for the target that was missed. */
export function missedField(step: AnyAction, miss?: Miss): string | undefined {
  return givenTargets(step).find(({ value }) => isDeepStrictEqual(value, miss?.target))?.key;
}

/** The text is written as it must be inside braces, which suits a map of either style. */
function nearestNames({ field, key, part, nearest }: NameMiss): Pick<StaleStep, 'field' | 'nearest'> {
  const pair = (name: string): string =>
    stringify({ [part ?? key]: escapeBraces(name) }, ONE_LINE)
      .trim()
      .slice(2, -2);
  return {
    field: [field, key, part].filter(Boolean).join('.'),
    nearest: nearest.map((name) => ({ write: pair(name) })),
  };
}

/** What still fits keeps its `{{variables}}`. */
function asWritten(near: DurableTarget, filled: DurableTarget, written: DurableTarget): DurableTarget {
  const entries = Object.entries(near).map(([name, value]) => {
    const key = name as keyof DurableTarget;
    if (value === filled[key]) return [key, written[key]];
    return [key, typeof value === 'string' ? escapeBraces(value) : value];
  });
  return Object.fromEntries(entries) as DurableTarget;
}

export function staleStep(
  step: ReplayStep | undefined,
  { miss, nameMiss }: Partial<ActResult> = {},
): StaleStep | undefined {
  if (!step?.origin) return undefined;
  const { place, includedFrom, written } = step.origin;
  const stale = { ...place, includedFrom, action: step.action, nearest: [] };
  if (nameMiss) return { ...stale, ...nearestNames(nameMiss) };
  const field = missedField(step, miss);
  if (!miss || !field) return stale;
  const target = (written as AnyAction)[field] as DurableTarget;
  const nearest = miss.nearest
    .map((near) => asWritten(near, miss.target, target))
    .map((near) => ({ target: near, write: `${field}: ${stringify(near, ONE_LINE).trim()}` }));
  return { ...stale, field, target, nearest };
}
