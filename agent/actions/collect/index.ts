// The collector runs each `collect` action, keeps the trial's result table, and completes it at `finish`.
import type { ActionOf } from '../../contract/action.ts';
import { pluralize } from '../../contract/format.ts';
import type { ActResult } from '../../contract/observation.ts';
import { taskColumns } from '../../contract/task.ts';
import { findAnomalies } from '../../extract/anomalies.ts';
import type { TypingContext } from '../../extract/cells.ts';
import { listSome } from '../../extract/match.ts';
import { parseCollect, withoutBlanks, type CollectPlan, type PlanOf } from '../../extract/plan.ts';
import { previewTable } from '../../extract/preview.ts';
import { ResultTable } from '../../extract/result-table.ts';
import { addStatedRows } from '../../extract/stated-rows.ts';
import { UnfinishedLists } from '../../extract/unfinished.ts';
import type { CollectHost } from '../collect-host.ts';
import { chooseDocument } from './document.ts';
import { visitEach } from './each.ts';
import { ExactForm } from './exact.ts';
import { readFromPage } from './read.ts';
import { findFactsForValues } from './single-values.ts';
import type { Step, StepReport } from './step.ts';

function reshape({ results, unfinished }: Step, { replace, shaper }: PlanOf<'reshape'>): StepReport {
  const before = results.workingRows;
  results.set(replace ? [] : shaper.sortAndLimit(shaper.computeAndFilter(before)));
  if (replace || results.rows.length === shaper.readLimit) unfinished.clear();
  return { lines: [`Kept ${results.rows.length} of ${pluralize(before.length, 'row')}.`], notes: [] };
}

async function runPlan(step: Step, plan: CollectPlan): Promise<StepReport | ActResult> {
  if (plan.mode === 'reshape') return reshape(step, plan);
  return plan.mode === 'each' ? visitEach(step, plan) : readFromPage(step, plan);
}

export function createCollector(host: CollectHost) {
  const results = new ResultTable(taskColumns(host.task), host.journal);
  const redact = (text: string): string => host.guards.redact(text);
  const typing = (): TypingContext => ({ columns: results.columns, step: host.journal.step, redact });
  const unfinished = new UnfinishedLists();
  const noted = new Set<string>();

  function note(text: string): void {
    if (!noted.has(text)) host.journal.emit({ type: 'note', text: redact(text), by: 'code' });
    noted.add(text);
  }

  async function collect(given: ActionOf<'collect'>): Promise<ActResult> {
    const action = withoutBlanks(given);
    const plan = parseCollect(action, results, host.journal.step);
    if (typeof plan === 'string') return { failure: 'invalid', message: plan };

    const chosen = await chooseDocument(host, action);
    if ('message' in chosen) return chosen;

    const step = { host: chosen.host, results, typing: typing(), exact: new ExactForm(host), unfinished };
    // This comes before any paging, while the page is still the one that the planner saw.
    const replayable = await findFactsForValues(step, plan);
    const firstNewRow = plan.appends && !plan.replace ? results.rows.length : 0;
    const report = await runPlan(step, plan);
    if ('message' in report) return { ...report, message: redact(report.message) };

    const unfilled =
      action.unread &&
      `${listSome(action.unread, 30)} cannot be read from the page, as a model stated it when this was recorded. It stays empty.`;
    const incomplete = [report.incomplete, unfilled].filter(Boolean).join(' ');
    for (const text of report.notes) note(text);
    if (incomplete) note(`Collecting is incomplete. ${incomplete}`);

    const lines = [report.lines.join(' ')];
    if (incomplete) lines.push(`Incomplete: ${incomplete}`);
    lines.push(...report.notes);
    const extraKeys = plan.keys.filter((key) => !results.names.includes(key) && results.names.length > 0);
    if (extraKeys.length > 0) lines.push(`Kept aside, since the task has no such column: ${listSome(extraKeys, 10)}.`);
    lines.push(...previewTable(results, firstNewRow));

    const resolved = {
      ...action,
      from: chosen.from,
      like: undefined,
      values: undefined,
      ...report.resolved,
      ...replayable,
    };
    const durable = withoutBlanks(step.exact.applyTo(resolved));
    return {
      message: redact(lines.join('\n')),
      durable,
      ...(incomplete && { incomplete: redact(incomplete), miss: report.miss }),
    };
  }

  function finish({ status, reason, rows = [] }: ActionOf<'finish'>): ActResult {
    const repairs = rows.length > 0 ? addStatedRows(rows, results, typing(), redact(host.page().url())) : [];
    for (const text of [...repairs, ...findAnomalies(results.rows, results.columns)]) note(text);
    // A playbook must not hold answers, so the rows, the summary and the notes are left out of the recording.
    const durable: ActionOf<'finish'> = { action: 'finish', status, ...(reason && { reason }) };
    const hasEnough = results.rows.length >= (host.task.rowCount ?? Infinity);
    const incomplete = hasEnough ? '' : redact(unfinished.reasons.join(' '));
    return {
      message: `Finished with ${pluralize(results.rows.length, 'row')}.`,
      durable,
      ...(incomplete && { incomplete }),
    };
  }

  return { collect, finish, rows: () => results.rows };
}
