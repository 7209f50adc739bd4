// Decides which of a trial's texts count as evidence: what the site showed, not what the agent wrote.
import { eventsOf } from '../../../agent/contract/events.ts';
import type { Column } from '../../../agent/contract/task.ts';
import { findReader } from '../../../agent/documents/readers.ts';
import { forEvidence } from '../../../agent/documents/render.ts';
import type { TrialLog } from '../../trial/store/record.ts';
import { addedTextRemover } from './evidence.ts';
import { occurrenceFinder, type ObservedText } from './occurrences.ts';

function savedTexts(observed: TrialLog): ObservedText[] {
  const withoutAdded = addedTextRemover(observed);
  return observed.artifacts.flatMap((artifact): ObservedText[] => {
    const reader = findReader(artifact);
    const bytes = reader && observed.read(artifact);
    const document = bytes && reader.read(bytes);
    return document
      ? [{ text: withoutAdded(forEvidence(document)), url: artifact.url, delimited: document.delimited }]
      : [];
  });
}

/** The visited addresses that the agent did not write. Its #fragments survive a redirect, so they are removed. */
function addressesFromSite({ events, task }: TrialLog): string[] {
  const written = new Set<string>();
  const fragments = new Set<string>();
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

/** Returns a test for whether the trial's evidence contains a value. */
export function seenIn(observed: TrialLog): (value: string, column: Column) => boolean {
  const { task, events } = observed;
  const shown = occurrenceFinder([...savedTexts(observed), { text: addressesFromSite(observed).join('\n') }]);
  const visited = occurrenceFinder(eventsOf(events, 'visit').map(({ url }) => ({ text: url })));
  const given = occurrenceFinder([{ text: `${task.goal}\n${task.url ?? ''}` }]);
  // An address that the agent wrote is evidence only for a URL, or for a value that the task itself gave.
  return (value, column) =>
    shown(value, column) || (visited(value, column) && (column.type === 'url' || given(value, column)));
}
