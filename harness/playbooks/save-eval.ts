// Turns a finished trial into an eval: a spec, a playbook, and its own rows as candidate ground truth.
import { existsSync } from 'node:fs';
import { basename, dirname, relative, resolve } from 'node:path';
import { stringify } from 'yaml';
import { HarnessError } from '../../agent/contract/errors.ts';
import { rowValues, type Values } from '../../agent/contract/result.ts';
import { taskColumns, type Task } from '../../agent/contract/task.ts';
import type { SavedTrial } from '../trial/store/record.ts';
import { holdsControls, toCsv } from '../trial/store/csv.ts';
import { defaultId, findSpecFiles, findSpecs } from '../spec/load.ts';
import { playbookPath } from '../spec/playbook.ts';
import type { Expect } from '../spec/expect.ts';
import type { SpecFile } from '../spec/schema.ts';
import { writeAtomically } from '../trial/store/disk.ts';
import { playbookFrom, savePlaybook } from './recording.ts';
import { readRun } from '../trial/store/runs.ts';
import { readEvents } from '../trial/store/trial-files.ts';

const HEADING = `# Saved from a run. What it expects is what the agent returned, and nobody has checked that yet.
# Compare it with the site and correct it, then delete the "unreviewed" line.
`;

function onlyTrial(dir: string): SavedTrial {
  const [trial, ...others] = readRun(dir);
  if (!trial || others.length > 0)
    throw new HarnessError(`${dir} holds ${others.length + 1} trials. Name the folder of one.`);
  if (trial.status === null) throw new HarnessError(`That trial has no result to save: ${trial.error}`);
  return trial;
}

function withRelativePaths(task: Task, dir: string): Task {
  const storageState = task.storageState && relative(dir, task.storageState);
  return { ...task, storageState, files: task.files?.map((file) => relative(dir, file)) };
}

/** A goal that no model drafted has no columns, so those of the rows that came back are saved, as text. */
function withColumns({ task, rows }: SavedTrial): Task {
  if (task.columns || rows.length === 0) return task;
  const names = rows.flatMap((row) => Object.keys(row));
  return { ...task, columns: Object.fromEntries(names.map((name) => [name, 'text'])) };
}

/** Two specs with one id cannot be loaded together. */
function refuseTakenId(file: string): void {
  const { specs, broken } = findSpecs(findSpecFiles('.'));
  const other = [...specs, ...broken].find((each) => each.id === defaultId(file) && each.file !== resolve(file));
  if (other)
    throw new HarnessError(`"${other.id}" is already the id of ${relative('.', other.file)}. Choose another name.`);
}

/** A CSV shows a control character as a symbol, which the page's text would not match. JSON keeps it. */
function groundTruth(columns: string[], rows: Values[]): { extension: string; text: string } {
  const kept = rows.map((row) => Object.fromEntries(columns.map((column) => [column, row[column] ?? null])));
  const needsJson = kept.some((row) => holdsControls(Object.entries(row).flat().join('')));
  if (needsJson) return { extension: '.json', text: `${JSON.stringify(kept, null, 2)}\n` };
  return { extension: '.csv', text: toCsv(columns, kept) };
}

/** Returns the files that it wrote. It refuses to overwrite any file. */
export function saveAsEval(trialDir: string, file: string): string[] {
  if (!file.endsWith('.eval.yaml')) throw new HarnessError(`A spec's name ends in .eval.yaml, which ${file} does not.`);
  refuseTakenId(file);
  const trial = onlyTrial(trialDir);
  const { rows, status, reason, visited } = trial;
  const task = withColumns(trial);
  // Prose is the agent's own wording, which no other trial would repeat.
  const columns = Object.entries(taskColumns(task)).flatMap(([name, { type }]) => (type === 'prose' ? [] : [name]));
  const { extension, text } = groundTruth(columns, rows.map(rowValues));
  const truth = rows.length > 0 && columns.length > 0 ? file.replace(/\.eval\.yaml$/, extension) : undefined;
  const events = readEvents(trial.dir);
  const playbook = events.some((event) => event.type === 'act' && event.durable) ? playbookPath({ file }) : undefined;
  const files = [file, playbook, truth].filter((each) => each !== undefined);
  const taken = files.find((each) => existsSync(each));
  if (taken) throw new HarnessError(`${taken} already exists. Choose another name.`);

  const last = visited.at(-1);
  const expect: Expect = {
    status: status ?? undefined,
    reason: reason ?? undefined,
    ...(truth ? { rows: basename(truth) } : last && { behaviour: [{ visited: last }] }),
  };
  const spec: SpecFile = { unreviewed: true, task: withRelativePaths(task, dirname(file)), expect };
  if (playbook) savePlaybook(playbook, playbookFrom(events, { record: trial, vars: {} }));
  if (truth) writeAtomically(truth, text);
  writeAtomically(file, HEADING + stringify(spec));
  return files;
}
