// Saves a trial's record, and reads its record and events back, validated against their schemas.
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Type, type TSchema } from '@sinclair/typebox';
import { HarnessError, errorMessage } from '../../../agent/contract/errors.ts';
import { EVENT_SCHEMAS, EventStampSchema, type RunEvent } from '../../../agent/contract/events.ts';
import { isRecord } from '../../../agent/contract/json.ts';
import { open } from '../../../agent/contract/schema.ts';
import { formatPath, isValid, validate, type Problem } from '../../../agent/contract/validate.ts';
import { summariseEvents } from './summarise-events.ts';
import { writeAtomically } from './disk.ts';
import { withScoreAndCause } from './score.ts';
import { TrialRecordSchema, type SavedTrial, type TrialLog, type TrialRecord } from './record.ts';

export const EVENTS_FILE = 'events.jsonl';
export const RECORD_FILE = 'record.json';
/** A record has this error until its trial ends, so a trial that is killed leaves a truthful record behind. */
export const UNFINISHED = 'The trial was interrupted before it ended.';

const AnyEventSchema = open({ type: Type.Any(), ...EventStampSchema.properties });

/** A saved file is not as it was written. */
export class DamageError extends HarnessError {}

function parse(text: string, place: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    // The parser quotes the damaged text, which may hold control characters.
    throw new DamageError(`${place} is damaged: ${errorMessage(error).replace(/\p{Cc}+/gu, ' ')}`);
  }
}

/** Secrets are removed from keys too. If a secret's value is "expected", that key is saved as "{{name}}". */
function isRedactedKey(root: unknown, { path, missingKey }: Problem): boolean {
  if (missingKey === undefined) return false;
  const parent = path.reduce((value, step) => (value as Record<string, unknown>)[step], root);
  return Object.keys(parent as object).some((key) => key.includes('{{'));
}

function assertValid(schema: TSchema, value: unknown, place: string): void {
  if (isValid(schema, value)) return;
  const result = validate(schema, value);
  const problem = 'problems' in result && result.problems.find((each) => !isRedactedKey(value, each));
  if (problem) throw new DamageError(`${place} is damaged: ${formatPath(problem.path) || 'it'} ${problem.message}`);
}

/** Reads one line of an events file. Errors start with `place`, which names the file and the line. */
export function parseEvent(line: string, place: string): RunEvent {
  const event = parse(line, place) as RunEvent;
  assertValid(AnyEventSchema, event, place);
  // The first release did not save capabilities.
  if (event.type === 'start') event.capabilities ??= { ownLoop: !event.steerable };
  // An event of an unknown type is let through, because a later release may have saved it.
  if (Object.hasOwn(EVENT_SCHEMAS, event.type)) assertValid(EVENT_SCHEMAS[event.type], event, place);
  return event;
}

export function readEvents(dir: string): RunEvent[] {
  const file = join(dir, EVENTS_FILE);
  if (!existsSync(file)) return [];
  // The text after the last line break is dropped. It is empty, unless the process was killed while writing a line.
  const lines = readFileSync(file, 'utf8').split('\n').slice(0, -1);
  return lines.map((line, index) => parseEvent(line, `${file}:${index + 1}`));
}

export function saveRecord(dir: string, record: TrialRecord): SavedTrial {
  const whole = withScoreAndCause(record);
  writeAtomically(join(dir, RECORD_FILE), `${JSON.stringify({ ...whole, dir: undefined })}\n`);
  return { ...whole, dir };
}

export function isTrial(dir: string): boolean {
  return existsSync(join(dir, RECORD_FILE));
}

function readRecord(file: string): TrialRecord {
  const record = parse(readFileSync(file, 'utf8'), file);
  if (!isRecord(record) || typeof record.version !== 'number' || typeof record.id !== 'string')
    throw new DamageError(`${file} is not a trial's record.`);
  if (record.version > 1) throw new HarnessError(`${file} was saved by a newer Proofrun. Upgrade to read it.`);
  assertValid(TrialRecordSchema, record, file);
  return record as TrialRecord;
}

export function readTrial(dir: string): SavedTrial {
  if (!isTrial(dir)) throw new HarnessError(`${dir} is not a saved trial: it has no ${RECORD_FILE}.`);
  const record = readRecord(join(dir, RECORD_FILE));
  // An interrupted trial's record dates from its start, so what the trial did is found only in its events.
  const progress = record.error === UNFINISHED ? summariseEvents(readEvents(dir)) : undefined;
  return { ...record, ...progress, dir: resolve(dir) };
}

const warnings = new Set<string>();

/** Each damaged file is named once, however many reports read it. */
function warnOfDamage(message: string): void {
  if (!warnings.has(message)) console.warn(`Warning: ${message}`);
  warnings.add(message);
}

/** Returns undefined if what `read` reads is damaged, so that one trial does not keep the others from opening. */
export function unlessDamaged<T>(read: () => T, onDamage = warnOfDamage): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof DamageError)) throw error;
    onDamage(error.message);
    return undefined;
  }
}

/** Returns undefined if the folder has no record or a damaged one. The trial is missing in both cases. */
export function findTrial(dir: string, onDamage?: (message: string) => void): SavedTrial | undefined {
  return isTrial(dir) ? unlessDamaged(() => readTrial(dir), onDamage) : undefined;
}

/** Reads a trial's events for a report, which shows the trial without them if they are damaged. */
export function findEvents(dir: string): RunEvent[] {
  return unlessDamaged(() => readEvents(dir)) ?? [];
}

/** Reads the events of a trial that was scored. If any were lost, scoring the rest could turn a failure into a pass. */
export function readAllEvents(dir: string): RunEvent[] {
  const events = readEvents(dir);
  if (events.every(({ seq }, index) => seq === index) && events.some(({ type }) => type === 'finish')) return events;
  throw new DamageError(`${join(dir, EVENTS_FILE)} is damaged: some of its events are gone.`);
}

/** Reads the artifacts of the trial in this folder. It gives undefined for a file that is gone. */
export function artifactReader(dir: string): TrialLog['read'] {
  return ({ path }) => (existsSync(join(dir, path)) ? readFileSync(join(dir, path)) : undefined);
}
