// Reads a list that is virtualised or grows, from its top to its end.
import { askFrame, type Located } from './ask.ts';
import type { CollectHost } from './host.ts';
import type { Anchor, PageRows } from './messages.ts';
import { MAX_ROWS, type Route } from './route.ts';
import type { Traffic } from './traffic.ts';

const MAX_LOADS = 250;

/** Returns why rows may be missing, if they may. */
export async function scrollThrough(
  host: CollectHost,
  route: Route,
  { frame, found: first }: Located<PageRows>,
  traffic: Traffic,
): Promise<string | undefined> {
  let anchor: Anchor | undefined;
  let loadsLeft = route.bounded ? MAX_ROWS : MAX_LOADS;
  let [offset, stalls, gap] = [0, 0, false];
  let deadline = traffic.deadline();
  traffic.forget(true);
  while (route.wanted() > 0) {
    if (loadsLeft <= 0) return `The list was still growing after ${MAX_LOADS} loads. Give a \`limit\`.`;
    if (stalls === 0) traffic.forget();
    const answer = await askFrame(host, frame, 'scroll', {
      source: route.source,
      anchor,
      wanted: route.wanted(),
      loadsLeft,
      paged: !!route.next,
    });
    if ('problem' in answer) return `The list went away while it was being scrolled. ${answer.problem}`;
    const { found } = answer;
    route.take(found, frame.url(), offset);
    // What failed before these rows came did not hold them up.
    if (stalls > 0 && found.rows.length > 0 && !found.stalled) traffic.forget();
    ({ anchor } = found);
    offset += found.rows.length;
    loadsLeft -= found.loads;
    gap ||= found.gap;
    stalls = found.rows.length > 0 ? Number(found.stalled) : stalls + 1;
    if (found.rows.length > 0) deadline = traffic.deadline();
    if (stalls >= 3 && !(await traffic.progress(deadline))) {
      if (found.promisesMore) return `The list stopped drawing rows after ${offset}, though it has more.`;
      if (traffic.unmetAt(frame.url()))
        return `No new rows came after ${offset}: a request failed or was not answered.`;
      break;
    }
    if (found.stalled) await host.settle();
  }
  await host.witness();
  if (route.wanted() > 0 && first.unread && offset < first.rows.length + first.unread)
    return 'Some rows did not come into sight.';
  return gap ? 'The list jumped while it was being scrolled, so rows may be missing.' : undefined;
}
