// A model that was shown a picture may have read a value from it. The verifier cannot read pictures, so it can neither
// confirm nor refute such a value.
import { eventsOf } from '../../../agent/contract/events.ts';
import type { Cell, Row } from '../../../agent/contract/result.ts';
import { taskColumns } from '../../../agent/contract/task.ts';
import type { TrialLog } from '../../trial/store/record.ts';
import { seenIn } from './sources.ts';

/** Gives the origin `seen` to each value that was stated after a picture and is in no text that the trial observed. */
export function withSeenCells(log: TrialLog): Row[] {
  const firstPicture = eventsOf(log.events, 'observe').find(({ picture }) => picture);
  if (!firstPicture) return log.rows;
  const columns = taskColumns(log.task);
  const isInText = seenIn(log);
  const isFromPixels = (name: string, { how, value, invalid, step = Infinity }: Cell): boolean => {
    const column = columns[name];
    if (how !== 'stated' || value === null || invalid !== undefined || step <= firstPicture.step) return false;
    return !!column && !column.derived && column.type !== 'prose' && !isInText(value, column);
  };
  return log.rows.map((row) =>
    Object.fromEntries(
      Object.entries(row).map(([name, cell]) => [name, isFromPixels(name, cell) ? { ...cell, how: 'seen' } : cell]),
    ),
  );
}
