// Prints a trial's steps in the terminal as they happen, and then its result.
import type { RunEvent } from '../../agent/contract/events.ts';
import { rowValues, type Usage } from '../../agent/contract/result.ts';
import { taskColumns, type Task } from '../../agent/contract/task.ts';
import { pluralize } from '../../agent/contract/format.ts';
import type { SavedTrial } from '../trial/store/record.ts';
import { failureMessage, notDoneLine, plain, tableText } from '../report/terminal.ts';
import { claimText, SUMMARY_WORDS, verifiedText } from '../report/words.ts';
import { displayPath } from '../spec/file.ts';

const SHOWN_ROWS = 50;
const INDENT = '      ';

const seconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;
const cost = ({ usd }: Pick<Usage, 'usd'>): string => (usd === null ? 'cost unknown' : `$${usd.toFixed(4)}`);
const firstLine = (text: string): string => plain(text.split('\n', 1)[0] ?? '');

function draftText(task: Task): string {
  const columns = Object.entries(taskColumns(task)).map(([name, { type }]) => `${name} (${type})`);
  const parts = [
    `columns: ${columns.join(', ') || 'none, a summary only'}`,
    task.rowCount !== undefined && `rows: ${task.rowCount}`,
    task.evidence?.length && `evidence: ${task.evidence.join(', ')}`,
    task.url && `start: ${task.url}`,
  ];
  return ['Task, drafted from the goal:', ...parts.filter(Boolean)].join('\n  ');
}

export function createNarrator(say: (text: string) => void): (event: RunEvent) => void {
  let started = 0;
  let spent: Pick<Usage, 'usd'> | undefined;
  return (event) => {
    switch (event.type) {
      case 'start': {
        started = Date.parse(event.at);
        const draft = event.drafted ? `${draftText(event.task)}\n` : '';
        return say(plain(`${event.task.goal}\n${draft}Acting: ${event.agent} (${event.source})\n`));
      }
      case 'usage':
        spent = { usd: event.usd === null ? null : (spent?.usd ?? 0) + event.usd };
        return;
      case 'plan': {
        const totals = [seconds(Date.parse(event.at) - started), spent && cost(spent)].filter(Boolean).join(', ');
        const heading = `${String(event.step).padStart(4)}. ${plain(event.action.why ?? '')} [${totals}]`;
        return say(`${heading}\n${INDENT}> ${plain(event.description)}`);
      }
      case 'act':
        return say(`${INDENT}${event.failure ? 'Failed: ' : ''}${firstLine(event.message)}`);
      case 'guard':
        return say(`${INDENT}Guard: ${firstLine(event.message)}`);
      case 'condition':
        return say(`${INDENT}Condition: ${firstLine(event.message)}`);
      case 'problem':
        return event.severity === 'recovering' ? say(`${INDENT}Recovering: ${firstLine(event.message)}`) : undefined;
      default:
        return;
    }
  };
}

function closingLines(trial: SavedTrial): string {
  const { outcome, status, steps, usage, table } = trial;
  const cells = table && `${table.cells.matched}/${table.cells.total} cells`;
  const spent = usage && `${cost(usage)}${usage.selfReported ? ' (self-reported)' : ''}`;
  const totals = [pluralize(steps.length, 'step'), seconds(trial.ms), spent, cells].filter(Boolean);
  const agent = trial.endpoint ? `${trial.agent} at ${trial.endpoint}` : trial.agent;
  const lines = [
    // The message of a failure has already said both of these.
    status && outcome !== 'fail' && plain(`${claimText(trial)} ${verifiedText(trial)}`),
    outcome !== 'fail' && notDoneLine(trial),
    trial.exposed === false &&
      plain(`Not exposed: ${trial.condition} never took effect, so this trial says nothing of it.`),
    trial.browser && `Browser: ${plain(trial.browser)}`,
    `Evidence: ${displayPath(trial.dir)}`,
    plain(`${outcome.toUpperCase()}: ${totals.join(', ')}. Source: ${trial.source} (${agent})`),
  ];
  return lines.filter(Boolean).join('\n');
}

export function endingText(trial: SavedTrial): string {
  const { outcome, rows, table } = trial;
  const more = rows.length > SHOWN_ROWS ? `\n… and ${rows.length - SHOWN_ROWS} more rows, in the CSV` : '';
  const skipped = trial.checks.filter((check) => check.outcome === 'skipped');
  const paragraphs = [
    rows[0] && tableText(Object.keys(rows[0]), rows.slice(0, SHOWN_ROWS).map(rowValues)) + more,
    trial.summary && plain(`${SUMMARY_WORDS[trial.summaryBy]}: ${trial.summary}`),
    trial.notes.map(({ text, by, warning }) => `${warning ? 'Warning' : `Note (${by})`}: ${plain(text)}`).join('\n'),
    skipped.map(({ name, actual }) => plain(`Skipped: ${name}: ${actual}`)).join('\n'),
    table?.warnings?.map((warning) => `Warning: ${plain(warning)}`).join('\n'),
    outcome === 'skipped' ? trial.error : outcome !== 'pass' && failureMessage(trial),
    closingLines(trial),
  ];
  return `\n${paragraphs.filter(Boolean).join('\n\n')}`;
}
