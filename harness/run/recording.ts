// Makes a playbook of a trial's route. A model's words are left out, because they carry the answer.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Document, isMap, isSeq } from 'yaml';
import { resolveAddress } from '../../agent/browser/address.ts';
import type { Action } from '../../agent/contract/action.ts';
import { HarnessError } from '../../agent/contract/errors.ts';
import { eventsOf, type EventOf, type RunEvent } from '../../agent/contract/events.ts';
import type { Playbook, PlaybookStep } from '../../agent/contract/playbook.ts';
import type { TrialRecord } from '../grade/record.ts';
import { writeAtomically } from './disk.ts';
import { Portable } from './portable.ts';

type Recorded = TrialRecord & { dir?: string };

const LINE_WIDTH = 110;

/** The name of the one link to `url` on the page, from the list that ends the page's saved text. */
function linkTo(url: string, page: EventOf<'observe'>, { artifacts, dir }: Recorded): string | undefined {
  const saved = artifacts.findLast(
    (each) => each.kind === 'page-text' && each.url === page.url && each.step <= page.step,
  );
  if (!saved || dir === undefined) return undefined;
  const links = readFileSync(join(dir, saved.path), 'utf8').split('\n\nLinks:\n').slice(1).at(-1)?.split('\n') ?? [];
  const nameIn = (line: string): string => line.slice(0, Math.max(0, line.lastIndexOf(' ')));
  const name = nameIn(links.find((line) => line.endsWith(` ${url}`)) ?? '');
  return name && links.filter((line) => nameIn(line) === name).length === 1 ? name : undefined;
}

function stepOf(
  action: Action,
  page: EventOf<'observe'> | undefined,
  record: Recorded,
  portable: Portable,
): PlaybookStep {
  const { why: _, ...rest } = action;
  const step = rest as Action;
  const aim = (target: object): object => portable.target(target, page?.text ?? '');
  if ('target' in step && typeof step.target === 'object') step.target = aim(step.target);
  if (step.action === 'collect' && typeof step.next === 'object') step.next = aim(step.next);
  if (step.action === 'collect' && step.where)
    step.where = Object.fromEntries(Object.entries(step.where).map(([key, text]) => [key, portable.text(text)]));
  if (step.action === 'select') step.option = portable.text(step.option);
  if (step.action === 'screenshot') delete step.name;
  if ('text' in step && step.text) step.text = portable.text(step.text);
  if ('url' in step && /^(?!about:|file:|view-source:|javascript:|data:|chrome:)./i.test(step.url ?? '')) {
    const url = resolveAddress(step.url ?? '', record.task.url, page?.url ?? '');
    const name = page && portable.isFleeting(url) && linkTo(url.href, page, record);
    if (name) return { action: step.action === 'navigate' ? 'click' : 'download', target: aim({ role: 'link', name }) };
    step.url = portable.address(url);
  }
  return step;
}

/** Text that may be different next time: a number or a cell that the goal does not give. */
function isValue(text: string, { task, rows }: Recorded): boolean {
  const isCell = rows.some((row) => Object.values(row).some(({ raw }) => raw.includes(text)));
  return !task.goal.includes(text) && (/\d/.test(text) || isCell);
}

/** The columns that the finish stated, which no step can read again. */
function statedAtFinish(events: RunEvent[], { rows }: Recorded): string[] {
  const finish = eventsOf(events, 'plan').at(-1)?.action;
  if (finish?.action !== 'finish' || !finish.rows?.length) return [];
  const stated = rows.flatMap((row) =>
    Object.entries(row).filter(
      ([, { how, value, step }]) =>
        how === 'stated' && value !== null && (step ?? Infinity) >= (eventsOf(events, 'plan').at(-1)?.step ?? 0),
    ),
  );
  return [...new Set(stated.map(([column]) => column))];
}

export function playbookFrom(
  events: RunEvent[],
  { record, vars }: { record: Recorded; vars: Record<string, string> },
): Playbook {
  const portable = new Portable(record.task, vars);
  const pages = eventsOf(events, 'observe');
  // Step 0 opens the task's own address. `read` only turns the model's view of a page.
  const acts = eventsOf(events, 'act').filter(
    ({ step, durable }) => step > 0 && durable && durable.action !== 'read' && durable.action !== 'finish',
  );
  const gaveUp = record.claimed !== 'success';
  const steps = acts.flatMap((act): PlaybookStep[] => {
    const { durable, failure, seq } = act;
    // Of the failures, only those that explain the ending must happen again.
    const explains = failure === 'guard' || (gaveUp && act === acts.at(-1) && failure !== 'invalid');
    if (!durable || (failure && !explains)) return [];
    if (durable.action === 'wait' && durable.text && isValue(durable.text, record))
      return [{ action: 'wait', seconds: Math.ceil(act.ms / 1000) + 1 }];
    const step = stepOf(
      durable,
      pages.findLast((page) => page.seq < seq),
      record,
      portable,
    );
    return [failure && failure !== 'guard' ? { ...step, mayFail: true } : step];
  });

  const unread = statedAtFinish(events, record);
  if (unread.length > 0) steps.push({ action: 'collect', unread });
  const ending = eventsOf(events, 'act').findLast(({ durable }) => durable?.action === 'finish')?.durable;
  if (ending?.action !== 'finish')
    throw new HarnessError(
      `No playbook can be recorded from ${record.id}: the trial was ended before the agent finished.`,
    );
  steps.push({ action: 'finish', status: ending.status, ...(ending.reason && { reason: ending.reason }) });

  return record.source === 'live'
    ? { version: 1, source: 'recorded', model: record.model, date: record.startedAt.slice(0, 10), steps }
    : { version: 1, source: 'scripted', steps };
}

/** A crash while saving leaves the earlier file as it was. */
export function savePlaybook(file: string, playbook: Playbook): void {
  const document = new Document(playbook, { aliasDuplicateObjects: false });
  const steps = document.get('steps');
  // A step, or else each of its fields, goes on one line if it fits.
  for (const step of isSeq(steps) ? steps.items.filter(isMap) : []) {
    for (const node of [step, ...step.items.map(({ value }) => value)])
      if (isMap(node) || isSeq(node)) node.flow = JSON.stringify(node).length < LINE_WIDTH;
  }
  writeAtomically(file, document.toString({ lineWidth: 0, singleQuote: true }));
}
