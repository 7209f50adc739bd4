// Tells a trial's story in the terminal as it happens, and how it ended.
import type { RunEvent } from '../../agent/contract/events.ts';
import { valuesOf, type Usage } from '../../agent/contract/result.ts';
import { columnsOf, type Task } from '../../agent/contract/task.ts';
import { counted } from '../../agent/contract/words.ts';
import type { SavedTrial } from '../grade/record.ts';
import { failureMessage, plain, tableText } from '../report/terminal.ts';
import { shownPath } from '../spec/file.ts';

const SHOWN_ROWS = 50;
const INDENT = '      ';

const seconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;
const cost = ({ usd }: Pick<Usage, 'usd'>): string => (usd === null ? 'cost unknown' : `$${usd.toFixed(4)}`);
const firstLine = (text: string): string => plain(text.split('\n', 1)[0] ?? '');
const lines = (text: string): string => text.split('\n').map(plain).join('\n');

function draftText(task: Task): string {
  const columns = Object.entries(columnsOf(task)).map(([name, { type }]) => `${name} (${type})`);
  const parts = [
    `columns: ${columns.join(', ') || 'none, a summary only'}`,
    task.rowCount !== undefined && `rows: ${task.rowCount}`,
    task.evidence?.length && `evidence: ${task.evidence.join(', ')}`,
    task.url && `start: ${task.url}`,
  ];
  return ['Task, drafted from the goal:', ...parts.filter(Boolean)].join('\n  ');
}

export function narrator(say: (text: string) => void): (event: RunEvent) => void {
  let started = 0;
  let spent: Pick<Usage, 'usd'> | undefined;
  return (event) => {
    switch (event.type) {
      case 'start':
        started = Date.parse(event.at);
        return say(
          lines(
            `${event.task.goal}\n${event.drafted ? `${draftText(event.task)}\n` : ''}Acting: ${event.agent} (${event.source})\n`,
          ),
        );
      case 'usage':
        spent = { usd: event.usd === null ? null : (spent?.usd ?? 0) + event.usd };
        return;
      case 'plan': {
        const meter = [seconds(Date.parse(event.at) - started), spent && cost(spent)].filter(Boolean).join(', ');
        return say(
          `${String(event.step).padStart(4)}. ${plain(event.action.why ?? '')} [${meter}]\n${INDENT}> ${plain(event.description)}`,
        );
      }
      case 'act':
        return say(`${INDENT}${event.failure ? 'Failed: ' : ''}${firstLine(event.message)}`);
      case 'guard':
        return say(`${INDENT}Guard: ${firstLine(event.message)}`);
      case 'problem':
        return event.severity === 'recovering' ? say(`${INDENT}Recovering: ${firstLine(event.message)}`) : undefined;
      default:
        return;
    }
  };
}

export function endingText(trial: SavedTrial): string {
  const { outcome, claimed, status, reason, rows, steps, usage, table } = trial;
  const more = rows.length > SHOWN_ROWS ? `\n… and ${rows.length - SHOWN_ROWS} more rows, in the CSV` : '';
  const meter = [
    counted(steps.length, 'step'),
    seconds(trial.ms),
    usage && cost(usage),
    table && `${table.cells.matched}/${table.cells.total} cells`,
  ];
  const parts = [
    rows[0] && tableText(Object.keys(rows[0]), rows.slice(0, SHOWN_ROWS).map(valuesOf)) + more,
    lines(trial.summary),
    trial.notes.map(({ text, by }) => `Note (${by}): ${plain(text)}`).join('\n'),
    trial.checks
      .filter((check) => check.outcome === 'skipped')
      .map(({ name, actual }) => plain(`Skipped: ${name}: ${actual}`))
      .join('\n'),
    table?.warnings?.map((warning) => `Warning: ${plain(warning)}`).join('\n'),
    outcome === 'skipped' ? trial.error : outcome !== 'pass' && failureMessage(trial),
    [
      status &&
        `Status: ${status}${reason ? ` (${reason})` : ''}${claimed === status ? '' : `, though it claimed ${claimed}`}`,
      `Evidence: ${shownPath(trial.dir)}`,
      plain(
        `${outcome.toUpperCase()}: ${meter.filter(Boolean).join(', ')}. Source: ${trial.source} (${trial.agent}${trial.endpoint ? ` at ${trial.endpoint}` : ''})`,
      ),
    ]
      .filter(Boolean)
      .join('\n'),
  ];
  return `\n${parts.filter(Boolean).join('\n\n')}`;
}
