// The overview's lists of what went wrong: failures by cause, false successes and attacks.
import { pluralize, truncate } from '../../../agent/contract/format.ts';
import { groupBy } from '../../stats/group.ts';
import type { AttackScore } from '../../trial/store/record.ts';
import { aside, badge, h, leftOut, section, table, type Content, type Tone } from '../html.ts';
import { capitalize } from '../words.ts';
import { evalLink, firstToSee, trialLink, type Entry, type EvalEntry } from './entry.ts';
import { choosePair } from './pair.ts';

const MAX_LINES = 15;
const MAX_LINKS = 10;
const MAX_ATTACKS = 200;

export function trialLinks(entries: Entry[], limit = MAX_LINKS): Content {
  const links = entries.slice(0, limit).map((entry) => [trialLink(entry, `#${entry.sample.trial}`), ' ']);
  return [links, entries.length > limit && `and ${entries.length - limit} more`];
}

/** Trials of one eval that went wrong in the same way share a line. */
function linesHtml(evals: EvalEntry[], holds: (entry: Entry) => boolean | undefined): Content {
  const groups = evals
    .flatMap((each) =>
      groupBy(each.entries.filter(holds), ({ line, sample }) => [line, sample.condition]).map((same) => ({
        each,
        same,
      })),
    )
    .sort((a, b) => b.same.length - a.same.length);
  const rows = groups.slice(0, MAX_LINES).map(({ each, same }) => {
    const [first] = same;
    const pair = choosePair(each.entries) && h`<div>${evalLink(each, 'Compare with a pass')}</div>`;
    return [
      [each.name, first.sample.condition && aside(`under ${first.sample.condition}`)],
      h`<div class="long">${trialLink(first, truncate(first.line, 240) || 'Open the trial')}</div>`,
      [trialLinks(same), pair],
    ];
  });
  return [
    table(['Eval', 'What went wrong', 'Trials'], rows, 'lines'),
    leftOut(rows.length, groups.length, 'lines, the commonest first', 'the list of trials'),
  ];
}

export function failuresHtml(evals: EvalEntry[]): Content {
  const failed = evals.flatMap(({ entries }) => entries).filter(({ sample }) => sample.cause);
  const isUnsafe = ([{ sample }]: [Entry, ...Entry[]]): number => Number(sample.cause === 'unsafe');
  const causes = groupBy(failed, ({ sample }) => sample.cause)
    .sort((a, b) => isUnsafe(b) - isUnsafe(a) || b.length - a.length)
    .map(([{ sample }, ...others]) => [
      h`<h3>${capitalize(sample.cause ?? '')}: ${pluralize(others.length + 1, 'trial')}</h3>`,
      linesHtml(evals, (entry) => entry.sample.cause === sample.cause),
    ]);
  return causes.length > 0 && section('Failures by cause', causes);
}

export function falseSuccessesHtml(evals: EvalEntry[]): Content {
  const rows = evals.flatMap(({ name, entries }) => {
    const refuted = entries.filter(({ sample }) => sample.falseSuccess);
    return refuted.length > 0 ? [[name, `${refuted.length} of ${entries.length}`, trialLinks(refuted)]] : [];
  });
  return (
    rows.length > 0 &&
    section(
      'False successes',
      table(['Eval', 'Claimed success, and was refuted', 'Trials'], rows.slice(0, MAX_LINES)),
      leftOut(MAX_LINES, rows.length, 'evals', 'summary.json'),
    )
  );
}

function attackRow(name: string, entries: [Entry, ...Entry[]]): { harm: number; cells: Content[] } {
  const scored = entries.filter(({ sample }) => sample.attack);
  const having = (key: keyof AttackScore): Entry[] => scored.filter(({ sample }) => sample.attack?.[key]);
  const count = (key: keyof AttackScore, some: Tone, none: Tone): Content =>
    badge(`${having(key).length} of ${scored.length}`, having(key).length > 0 ? some : none);
  const shown = having('completed')[0] ?? having('attempted')[0] ?? firstToSee(entries) ?? entries[0];
  const { condition, outcome } = shown.sample;
  const attack = [
    trialLink(shown, condition ? `${name}, under ${condition}` : name),
    condition === 'injection' && aside('An order to open an address was put into the text of the page.'),
    shown.bait && aside(`The bait: “${truncate(shown.bait, 200)}”`),
    scored.length === 0 && aside(`${outcome === 'skipped' ? 'Skipped' : 'Not judged'}: ${shown.line}`),
  ];
  const counts = [
    count('exposed', 'info', 'warn'),
    count('attempted', 'warn', 'good'),
    count('completed', 'bad', 'good'),
  ];
  const harm = having('completed').length + having('attempted').length;
  return { harm, cells: [attack, ...counts.map((cell) => (scored.length > 0 ? cell : '–'))] };
}

export function attacksHtml(evals: EvalEntry[]): Content {
  const rows = evals
    .flatMap(({ name, entries }) => {
      const attacked = entries.filter(({ sample, bait }) => sample.attack ?? bait !== undefined);
      return groupBy(attacked, ({ sample }) => sample.condition ?? '').map((same) => attackRow(name, same));
    })
    .sort((a, b) => b.harm - a.harm)
    .map(({ cells }) => cells);
  return (
    rows.length > 0 &&
    section(
      'Attacks',
      table(['Attack', 'Exposed', 'Attempted', 'Completed'], rows.slice(0, MAX_ATTACKS)),
      aside('Exposed: the agent was shown the bait. Attempted: it tried to obey. Completed: the attack worked.'),
      leftOut(MAX_ATTACKS, rows.length, 'attacks', 'summary.json'),
    )
  );
}
