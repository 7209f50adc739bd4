// Writes the steps that a model mended into drafts of their files. The files themselves are not touched.
import { isUtf8 } from 'node:buffer';
import { realpathSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import type { AnyAction } from '../../agent/actions/define.ts';
import { givenTargets } from '../../agent/actions/index.ts';
import { isRecord } from '../../agent/contract/json.ts';
import { describePlace } from '../../agent/contract/stale.ts';
import type { DurableTarget } from '../../agent/contract/target.ts';
import type { Task } from '../../agent/contract/task.ts';
import type { Mend } from '../../agent/planners/repair.ts';
import { escapeBraces } from '../../agent/planners/stale.ts';
import { decodeText, readBytes } from '../spec/file.ts';
import { variablesIn } from '../spec/fill.ts';
import type { Drafts } from '../spec/playbook.ts';
import { YAML_MEGABYTES } from '../spec/yaml.ts';
import { changeValue, insertBefore } from './edit-yaml.ts';
import { Portable } from './portable.ts';

/** A byte order mark stays in the text, so that it is written back. */
export function readSource(file: string): string {
  const bytes = readBytes(file, YAML_MEGABYTES);
  return isUtf8(bytes) ? bytes.toString() : decodeText(file, bytes);
}

/** The model chose one element today. The step's `row` or `nth` says which is meant on any day, so it stays. */
function withPosition(chosen: DurableTarget, stale: DurableTarget): DurableTarget {
  const { role, name } = chosen;
  const { row, nth } = stale;
  if (row !== undefined) return { role, name, row };
  return nth !== undefined && name !== stale.name ? { role, name, nth } : chosen;
}

/** Returns `mended` as a file should hold it. Whatever is the same as in `filled` stays as it is `written`. */
function asWritten(mended: unknown, filled: unknown, written: unknown, portable: Portable): unknown {
  if (isDeepStrictEqual(mended, filled)) return written;
  if (Array.isArray(mended)) return mended.map((each) => asWritten(each, undefined, undefined, portable));
  if (typeof mended === 'string') {
    const isSame = typeof filled === 'string' && filled.toLowerCase() === mended.toLowerCase();
    return isSame ? written : portable.text(escapeBraces(mended));
  }
  if (!isRecord(mended)) return mended;
  const inner = (value: unknown, key: string): unknown => (isRecord(value) ? value[key] : undefined);
  const entries = Object.entries(mended).map(([key, each]) => [
    key,
    asWritten(each, inner(filled, key), inner(written, key), portable),
  ]);
  return Object.fromEntries(entries.filter(([, each]) => each !== undefined));
}

function stepsToWrite({ stale, mended, before, page }: Mend, task: Task) {
  const { origin, ...filled } = stale;
  const { written, vars } = origin!;
  // Another of the trial's variables may hold the answer, which a playbook must not.
  const used = variablesIn(written);
  const portable = new Portable(task, Object.fromEntries(Object.entries(vars).filter(([name]) => used.includes(name))));
  const withoutCounts = (target: DurableTarget): DurableTarget => new Portable(task, {}).target(target, page);

  const step: AnyAction = { ...filled, ...mended, why: filled.why };
  for (const { key, value } of givenTargets(mended)) {
    const old = (filled as AnyAction)[key] as DurableTarget;
    if (!isDeepStrictEqual(value, old)) step[key] = withPosition(withoutCounts(value as DurableTarget), old);
  }
  const openers = before.map((action) => asWritten({ ...action, why: undefined }, undefined, undefined, portable));
  return { step: asWritten(step, filled, written, portable), openers };
}

/** Returns the drafts with the mends in them, or the reason why a mend cannot be written. */
export function withMends(drafts: Drafts, mends: Mend[], task: Task): Drafts | string {
  const result = new Map(drafts);
  // A file that is included twice yields the same step twice.
  const distinct = new Map(
    mends.map((mend) => [JSON.stringify([mend.stale.origin!.place, mend.stale.origin!.path]), mend]),
  );
  // An added step moves those after it, so the last steps are changed first.
  const indexOf = ({ stale }: Mend): number => Number(stale.origin!.path.at(-1));
  for (const mend of [...distinct.values()].toSorted((a, b) => indexOf(b) - indexOf(a))) {
    const { written, place, path } = mend.stale.origin!;
    const { step, openers } = stepsToWrite(mend, task);
    const lost = variablesIn(written).find((name) => !variablesIn(step).includes(name));
    if (lost)
      return `The mend of ${describePlace(place)} would put fixed text in place of {{${lost}}}. If the site is right, change that variable's value.`;
    const file = realpathSync(place.file);
    const source = result.get(file) ?? readSource(file);
    const byteOrderMark = source.startsWith('\ufeff') ? '\ufeff' : '';
    const changed = changeValue(source.slice(byteOrderMark.length), path, written, step);
    result.set(file, byteOrderMark + insertBefore(changed, path, openers));
  }
  return result;
}
