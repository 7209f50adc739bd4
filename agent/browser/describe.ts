// An action in words, for the feed and for an operator who has to approve it.
import type { Action } from '../contract/action.ts';
import type { Target } from '../contract/target.ts';
import { shortened } from '../contract/words.ts';
import { targetWords } from './locate.ts';
import { CONTROL_MARKS, HEADING, PLACE_MARKS } from './page/marks.ts';
import { type Reading } from './reading.ts';

function numberWords(number: number, reading: Reading | undefined): string {
  const control = reading?.controls.get(number);
  if (!reading || !control) return `control #${number}`;
  const { role, name } = control;
  const twins = [...reading.controls].filter(([, each]) => each.role === role && each.name === name);
  if (twins.length === 1) return targetWords({ role, name });

  const { text } = reading;
  const at = text.indexOf(`\x01${number}\x02`);
  const line = text.slice(text.lastIndexOf('\n', at) + 1, (text.indexOf('\n', at) + 1 || text.length + 1) - 1);
  const pieces = line.replace(CONTROL_MARKS, '|$3|').replace(PLACE_MARKS, '').replaceAll(HEADING, '').split('|');
  const row = pieces
    .map((piece) => piece.trim())
    .find((piece) => piece && piece !== name && text.split(piece, 3).length === 2);
  return targetWords({
    role,
    name,
    ...(row ? { row: shortened(row, 60) } : { nth: twins.findIndex(([each]) => each === number) + 1 }),
  });
}

export function describe(action: Action, reading: Reading | undefined): string {
  const words = (target: Target): string =>
    typeof target === 'number' ? numberWords(target, reading) : targetWords(target);
  const where = (word: string, target?: Target): string => (target === undefined ? '' : ` ${word} ${words(target)}`);
  switch (action.action) {
    case 'navigate':
      return `navigate to ${action.url}`;
    case 'click':
    case 'hover':
      return `${action.action} ${words(action.target)}`;
    case 'type':
      return `type "${shortened(action.text, 80)}" into ${words(action.target)}${action.submit ? ' and press Enter' : ''}`;
    case 'select':
      return `select "${action.option}" in ${words(action.target)}`;
    case 'press':
      return `press ${action.key}${where('in', action.target)}`;
    case 'scroll':
      return action.to || !action.target
        ? `scroll ${action.to ?? 'down'}${where('around', action.target)}`
        : `scroll to ${words(action.target)}`;
    case 'back':
      return 'go back';
    case 'read':
      return action.find
        ? `find "${action.find}" in the page`
        : `read ${action.page ? `page ${action.page}` : 'the next page'} of the text`;
    case 'tab':
      return `${action.close ? 'close' : 'switch to'} tab ${action.index}`;
    case 'dialog':
      return `${action.accept ? 'accept' : 'dismiss'} the dialog`;
    case 'upload':
      return `upload "${action.file}" to ${words(action.target)}`;
    case 'download':
      return `download ${action.target ? words(action.target) : (action.url ?? 'the open file')}`;
    case 'screenshot':
      return `take a ${action.fullPage ? 'full-page ' : ''}screenshot${action.name ? ` "${action.name}"` : ''}`;
    case 'wait':
      return action.text ? `wait for "${action.text}"` : `wait ${action.seconds ?? 1} s`;
    case 'collect': {
      const { headers, like, pattern, facts, values, formulas } = action;
      const columns = Object.keys({ ...headers, ...like, ...pattern?.fields, ...facts, ...values, ...formulas });
      return `collect ${columns.join(', ') || 'rows'}${action.each ? ` from each ${action.each}` : ''}${where('through every page by', action.next)}`;
    }
    case 'finish':
      return `finish as ${action.status}${action.reason ? ` (${action.reason})` : ''}`;
  }
}
