// Makes a playbook from the actions of a trial. The model's own words are left out, because they may hold the answer.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Document, isMap, isSeq } from 'yaml';
import type { AnyAction } from '../../agent/actions/define.ts';
import { definitionFor, givenFields, type Action } from '../../agent/actions/index.ts';
import { resolveAddress } from '../../agent/browser/address.ts';
import { HarnessError } from '../../agent/contract/errors.ts';
import { eventsOf, type EventOf, type RunEvent } from '../../agent/contract/events.ts';
import type { Playbook, PlaybookStep } from '../../agent/contract/playbook.ts';
import type { DurableTarget } from '../../agent/contract/target.ts';
import { escapeStars } from '../../agent/documents/patterns.ts';
import { parseEvidence } from '../../agent/documents/render.ts';
import type { TrialRecord } from '../trial/store/record.ts';
import { writeAtomically } from '../trial/store/disk.ts';
import { Portable } from './portable.ts';

type Recorded = TrialRecord & { dir?: string };
type Observed = EventOf<'observe'>;

const LINE_WIDTH = 110;
const WEB_ADDRESS = /^(?!about:|file:|view-source:|javascript:|data:|chrome:)./i;

/** Finds the name of the page's link to `url`, provided that no other link has the same name. */
function linkName(url: string, page: Observed, { artifacts, dir }: Recorded): string | undefined {
  const saved = artifacts.findLast(
    (each) => each.kind === 'page-text' && each.url === page.url && each.step <= page.step,
  );
  if (!saved || dir === undefined) return undefined;
  const { links } = parseEvidence(readFileSync(join(dir, saved.path), 'utf8'));
  const name = links.find((link) => link.url === url)?.name;
  return name && links.filter((link) => link.name === name).length === 1 ? name : undefined;
}

/** Puts the variables back into a text, or into each text of a map. */
function withVariables(value: unknown, portable: Portable): unknown {
  if (typeof value === 'string') return portable.text(value);
  if (Array.isArray(value)) return value.map((each) => withVariables(each, portable));
  return Object.fromEntries(Object.entries(value as object).map(([key, each]) => [key, withVariables(each, portable)]));
}

/** Rewrites each field as its traits ask. `page` is the observation that the action was chosen from. */
function portableStep(action: Action, page: Observed | undefined, record: Recorded, portable: Portable): object {
  const { why: _, ...step }: AnyAction = action;
  const portableTarget = (target: DurableTarget): DurableTarget => portable.target(target, page?.text ?? '');
  for (const { key, value, ...traits } of givenFields(action)) {
    if (traits.unrecorded) delete step[key];
    if (traits.target) step[key] = portableTarget(value as DurableTarget);
    if (traits.variables) step[key] = withVariables(value, portable);
    if (traits.address && WEB_ADDRESS.test(value as string)) {
      const url = resolveAddress(value as string, record.task.url, page?.url ?? '');
      const name = page && portable.isTemporary(url) && linkName(url.href, page, record);
      if (name) return traits.address(portableTarget({ role: 'link', name: escapeStars(name) }));
      step[key] = portable.address(url);
    }
  }
  return step;
}

function recordSteps(events: RunEvent[], record: Recorded, portable: Portable): object[] {
  /** A text may differ in the next trial if it has a digit or occurs in a collected cell, and the goal does not give it. */
  function mayChange(text: string): boolean {
    const isCell = record.rows.some((row) => Object.values(row).some(({ raw }) => raw.includes(text)));
    return !record.task.goal.includes(text) && (/\d/.test(text) || isCell);
  }

  const pages = eventsOf(events, 'observe');
  // Step 0 opens the task's own address, which replay does by itself.
  const acts = eventsOf(events, 'act').filter(
    ({ step, durable }) => step > 0 && durable && definitionFor(durable).recorded !== false,
  );
  return acts.flatMap((act) => {
    const { durable, failure, seq, ms } = act;
    // A failed action is kept only if a guard stopped it, or if it was the last one before the agent gave up.
    const madeAgentGiveUp = record.claimed !== 'success' && act === acts.at(-1) && failure !== 'invalid';
    if (!durable || (failure && failure !== 'guard' && !madeAgentGiveUp)) return [];
    const substitute = definitionFor(durable).recordInstead?.(durable, { ms, mayChange });
    if (substitute) return substitute;
    const page = pages.findLast((each) => each.seq < seq);
    const step = portableStep(durable, page, record, portable);
    return failure && failure !== 'guard' ? { ...step, mayFail: true } : step;
  });
}

/** Returns the columns that the agent stated in its finish. No step of a playbook can read those again. */
function statedAtFinish(events: RunEvent[], { rows }: Recorded): string[] {
  const last = eventsOf(events, 'plan').at(-1);
  if (last?.action.action !== 'finish' || !last.action.rows?.length) return [];
  const stated = rows
    .flatMap((row) => Object.entries(row))
    .filter(
      ([, { how, value, step }]) =>
        (how === 'stated' || how === 'seen') && value !== null && (step ?? Infinity) >= last.step,
    );
  return [...new Set(stated.map(([column]) => column))];
}

export function playbookFrom(
  events: RunEvent[],
  { record, vars }: { record: Recorded; vars: Record<string, string> },
): Playbook {
  const steps = recordSteps(events, record, new Portable(record.task, vars)) as PlaybookStep[];
  const unread = statedAtFinish(events, record);
  if (unread.length > 0) steps.push({ action: 'collect', unread });
  const ending = eventsOf(events, 'act').findLast(({ durable }) => durable?.action === 'finish')?.durable;
  if (ending?.action !== 'finish')
    throw new HarnessError(
      `No playbook can be recorded from ${record.id}: the trial was ended before the agent finished.`,
    );
  steps.push({ action: 'finish', status: ending.status, ...(ending.reason && { reason: ending.reason }) });

  return record.source === 'live'
    ? { version: 2, source: 'recorded', model: record.model, date: record.startedAt.slice(0, 10), steps }
    : { version: 2, source: 'scripted', steps };
}

/** A crash while saving leaves the earlier file as it was. */
export function savePlaybook(file: string, playbook: Playbook): void {
  const document = new Document(playbook, { aliasDuplicateObjects: false });
  const steps = document.get('steps');
  // A step goes on one line if it fits. Otherwise each of its fields that fits goes on one line.
  for (const step of isSeq(steps) ? steps.items.filter(isMap) : []) {
    for (const node of [step, ...step.items.map(({ value }) => value)])
      if (isMap(node) || isSeq(node)) node.flow = JSON.stringify(node).length < LINE_WIDTH;
  }
  writeAtomically(file, document.toString({ lineWidth: 0, singleQuote: true }));
}
