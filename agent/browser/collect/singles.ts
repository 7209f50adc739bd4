// The single values of a step: facts that code reads, and values that the planner states.
import type { ActionOf } from '../../contract/action.ts';
import type { Fact } from '../../contract/collect.ts';
import { askFacts, askFrame } from './ask.ts';
import { columnFor, typeRows, type Draft, type Typing } from './cells.ts';
import type { CollectHost } from './host.ts';
import type { Problem, Shown } from './messages.ts';

type Collect = ActionOf<'collect'>;

/** What makes a fact meaningless on any page. */
export function flawIn(fact: Fact): string | undefined {
  const { row, column, after, before, role, page, nth } =
    typeof fact === 'string' ? ({ row: fact } as Exclude<Fact, string>) : fact;
  if (page !== undefined && page !== 'url' && page !== 'title') return '`page` is `url` or `title`';
  if (nth === 0) return '`nth` counts from 1, or from -1 for the last';
  if ([page, role, row ?? column].filter((each) => each !== undefined).length > 1)
    return 'give only one of `page`, `role` and `row` with `column`';
  const worded = [row, after, before, role, page].some((each) => /[^\s*]/.test(each ?? ''));
  return worded || column !== undefined
    ? undefined
    : 'it needs a label, `row`, `column`, `after`, `before`, `role` or `page`';
}

export async function readSingles(
  host: CollectHost,
  action: Collect,
): Promise<{ drafts: Map<string, Draft>; problems: Map<string, Problem> }> {
  const facts = Object.entries(action.facts ?? {});
  const answers = await askFacts(
    host,
    facts.map(([, fact]) => fact),
    (action.headers ?? action.like ?? action.pattern) ? undefined : action.table,
  );
  const drafts = new Map<string, Draft>();
  const problems = new Map<string, Problem>();
  for (const [index, answer] of answers.entries()) {
    const key = facts[index]?.[0] ?? '';
    if ('problem' in answer) problems.set(key, { ...answer, problem: `${key}: ${answer.problem}` });
    else {
      const [url, place] = [answer.frame.url(), answer.found.place].map((text) => host.guards.redact(text));
      drafts.set(key, { shown: answer.found.shown, how: 'read', url: url ?? '', place });
    }
  }
  const url = host.guards.redact(host.page().url());
  for (const [key, shown] of Object.entries(action.values ?? {})) drafts.set(key, { shown, how: 'stated', url });
  return { drafts, problems };
}

/** The action without its `values`: each becomes a fact that reads the same value from this page, or is `unread`. */
export async function withoutValues(host: CollectHost, action: Collect, typing: Typing): Promise<Collect> {
  const { values = {}, ...durable } = action;
  const open = new Map(Object.entries(values));
  const facts: [string, Fact][] = Object.entries(action.facts ?? {});
  const url = host.page().url();
  const typed = (key: string, shown: Shown): string | null | undefined => {
    const [entry] = typeRows([{ drafts: new Map([[key, { shown, how: 'stated', url }]]), origin: '' }], typing);
    const cell = entry?.cells.get(key);
    return cell?.invalid ? undefined : cell?.value;
  };
  // What stands on the list's page says nothing about the pages that `each` opens.
  const readable = (key: string): boolean =>
    action.each === undefined && columnFor(typing.columns, key).type !== 'prose';

  for (const frame of open.size > 0 ? await host.frames() : []) {
    const asked = [...open].filter(([key]) => readable(key));
    if (asked.length === 0) break;
    const answer = await askFrame(host, frame, 'suggest', { values: asked });
    for (const [index, [key, value]] of asked.entries()) {
      const wanted = typed(key, value);
      const match =
        'found' in answer && wanted
          ? answer.found[index]?.find(({ shown }) => typed(key, shown) === wanted)
          : undefined;
      if (!match) continue;
      facts.push([key, match.fact]);
      open.delete(key);
    }
  }
  const unread = [...(action.unread ?? []), ...[...open].filter(([, value]) => value.trim()).map(([key]) => key)];
  return {
    ...durable,
    ...(facts.length > 0 && { facts: Object.fromEntries(facts) }),
    ...(unread.length > 0 && { unread }),
  };
}
