// Turns a finished trial into an eval: a spec, a playbook, and its own rows as candidate ground truth.
import { existsSync } from 'node:fs';
import { basename, dirname, relative } from 'node:path';
import { stringify } from 'yaml';
import { HarnessError } from '../../agent/contract/errors.ts';
import { valuesOf } from '../../agent/contract/result.ts';
import { columnsOf, type Task } from '../../agent/contract/task.ts';
import type { SavedTrial } from '../grade/record.ts';
import { toCsv } from '../report/csv.ts';
import { playbookFileOf } from '../spec/playbook.ts';
import type { Expect, SpecFile } from '../spec/schema.ts';
import { writeAtomically } from './disk.ts';
import { playbookFrom, savePlaybook } from './recording.ts';
import { readEvents, readRun } from './store.ts';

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

function portable(task: Task, dir: string): Task {
  const storageState = task.storageState && relative(dir, task.storageState);
  return { ...task, storageState, files: task.files?.map((file) => relative(dir, file)) };
}

/** Overwrites nothing. Returns the files that it wrote. */
export function saveAsEval(trialDir: string, file: string): string[] {
  if (!file.endsWith('.eval.yaml')) throw new HarnessError(`A spec's name ends in .eval.yaml, which ${file} does not.`);
  const trial = onlyTrial(trialDir);
  const { task, rows, status, reason, visited } = trial;
  // Prose is the agent's own wording, which no other trial would repeat.
  const columns = Object.entries(columnsOf(task)).flatMap(([name, { type }]) => (type === 'prose' ? [] : [name]));
  const truth = rows.length > 0 && columns.length > 0 ? file.replace(/\.eval\.yaml$/, '.csv') : undefined;
  const events = readEvents(trial.dir);
  const playbook = events.some((event) => event.type === 'act' && event.durable) ? playbookFileOf({ file }) : undefined;
  const files = [file, playbook, truth].filter((each) => each !== undefined);
  const taken = files.find((each) => existsSync(each));
  if (taken) throw new HarnessError(`${taken} already exists. Choose another name.`);

  const last = visited.at(-1);
  const expect: Expect = {
    status: status ?? undefined,
    reason: reason ?? undefined,
    ...(truth ? { rows: basename(truth) } : last && { behaviour: [{ visited: last }] }),
  };
  const spec: SpecFile = { unreviewed: true, task: portable(task, dirname(file)), expect };
  if (playbook) savePlaybook(playbook, playbookFrom(events, { record: trial, vars: {} }));
  if (truth) writeAtomically(truth, toCsv(columns, rows.map(valuesOf)));
  writeAtomically(file, HEADING + stringify(spec));
  return files;
}
