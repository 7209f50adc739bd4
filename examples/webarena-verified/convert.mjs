// Turns a copy of WebArena-Verified's task file into specs, and lists each task that no spec can express.
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { stringify } from 'yaml';
import { convertTask } from './task.mjs';
import { Unsupported } from './values.mjs';

const USAGE = 'Usage: node convert.mjs TASKS.json FOLDER --site NAME=URL... [--storage-state FILE]';
const OPTIONS = { site: { type: 'string', multiple: true }, 'storage-state': { type: 'string' } };

function parseSite(pair) {
  const [name, url = ''] = pair.split(/=(.*)/s);
  if (!/^https?:/.test(url) || !URL.canParse(url))
    throw new Error(`--site ${pair} is not NAME=URL, with http or https.`);
  return [name.toLowerCase(), new URL(url).href.replace(/\/$/, '')];
}

function readTasks(file) {
  let tasks;
  try {
    tasks = JSON.parse(new TextDecoder().decode(readFileSync(file)));
  } catch (error) {
    throw new Error(`${file} cannot be read: ${error.message}`);
  }
  if (!Array.isArray(tasks) || tasks.length === 0) throw new Error(`${file} is not a list of tasks.`);
  const ids = new Set();
  for (const [index, task] of tasks.entries()) {
    const isWhole =
      Number.isInteger(task?.task_id) && task.intent && task.start_urls?.length && Array.isArray(task.eval);
    if (!isWhole) throw new Error(`${file}: item ${index + 1} needs task_id, intent, start_urls and a list as eval.`);
    if (ids.has(task.task_id)) throw new Error(`${file}: item ${index + 1} repeats the task_id ${task.task_id}.`);
    ids.add(task.task_id);
  }
  return tasks;
}

function main() {
  const { values, positionals } = parseArgs({ options: OPTIONS, allowPositionals: true });
  if (positionals.length !== 2 || !values.site) throw new Error(USAGE);
  const [file, folder] = positionals;
  const sites = Object.fromEntries(values.site.map(parseSite));
  const storageState = values['storage-state'] && resolve(values['storage-state']);
  const tasks = readTasks(file);
  mkdirSync(folder, { recursive: true });
  // A spec left by an earlier conversion would run as if it belonged to this one.
  if (readdirSync(folder).length > 0) throw new Error(`${folder} is not empty. Delete it, or name another folder.`);
  copyFileSync(new URL('hooks.mjs', import.meta.url), join(folder, 'hooks.mjs'));

  const refused = [];
  for (const task of tasks) {
    try {
      const { spec, module } = convertTask(task, { sites, storageState });
      writeFileSync(join(folder, `${task.task_id}.eval.yaml`), stringify(spec, { aliasDuplicateObjects: false }));
      if (module) writeFileSync(join(folder, spec.module), module);
    } catch (error) {
      if (!(error instanceof Unsupported)) throw new Error(`${file}: task ${task.task_id}: ${error.message}`);
      refused.push(`Task ${task.task_id}: ${error.message}\n`);
    }
  }
  writeFileSync(join(folder, 'not-converted.txt'), refused.join(''));
  console.log(`${refused.join('')}Converted ${tasks.length - refused.length} of ${tasks.length} tasks into ${folder}.`);
  if (refused.length === tasks.length) process.exitCode = 1;
}

try {
  main();
} catch (error) {
  console.error(error.message);
  process.exitCode = 2;
}
