// Which of a trial's texts can bear out a stated value: what the site showed, and not what the agent wrote.
import { eventsOf } from '../../agent/contract/events.ts';
import type { Column } from '../../agent/contract/task.ts';
import type { Observed } from './record.ts';
import { sightingsIn, type ObservedText } from './sightings.ts';

function savedTexts(observed: Observed): ObservedText[] {
  return observed.artifacts.flatMap((artifact): ObservedText[] => {
    const bytes = artifact.kind === 'page-text' || artifact.kind === 'download' ? observed.read(artifact) : undefined;
    const binary =
      artifact.kind === 'download' &&
      (/pdf|image|zip/.test(artifact.mediaType) || bytes?.subarray(0, 4096).includes(0));
    return bytes && !binary
      ? [{ text: new TextDecoder().decode(bytes), url: artifact.url, delimited: artifact.kind === 'download' }]
      : [];
  });
}

/** The visited addresses, less those that the agent wrote, and less its fragments, which outlast a redirect. */
function addressesFromSite({ events, task }: Observed): string[] {
  const [written, fragments] = [new Set<string>(), new Set<string>()];
  const addresses: string[] = [];
  let current = task.url;
  for (const event of events) {
    if (event.type === 'plan' && event.action.action === 'navigate') {
      const { url } = event.action;
      for (const address of [url, `https://${url}`, `http://${url}`])
        for (const base of [current, task.url].filter((each) => URL.canParse(address, each))) {
          const { href, hash } = new URL(address, base);
          written.add(href);
          if (hash) fragments.add(hash);
        }
    }
    if (event.type !== 'visit') continue;
    if (!event.frame) current = event.url;
    if (!written.has(event.url)) addresses.push(event.url.replace(/#.*/, (hash) => (fragments.has(hash) ? '' : hash)));
  }
  return addresses;
}

export function seenIn(observed: Observed): (value: string, column: Column) => boolean {
  const { task, events } = observed;
  const shown = sightingsIn([...savedTexts(observed), { text: addressesFromSite(observed).join('\n') }]);
  const visited = sightingsIn(eventsOf(events, 'visit').map(({ url }) => ({ text: url })));
  const given = sightingsIn([{ text: `${task.goal}\n${task.url ?? ''}` }]);
  // An address that the agent wrote shows only that it went there, or where it used a value that the task gave it.
  return (value, column) =>
    shown(value, column) || (visited(value, column) && (column.type === 'url' || given(value, column)));
}
