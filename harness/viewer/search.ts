// Filters the listings of trials, and counts what each other choice of a filter would find.
import { HarnessError } from '../../agent/contract/errors.ts';
import { FILTERS, PAGE_TRIALS, type Choices, type Filter, type Found, type TrialListing } from './api.ts';

const MOST_CHOICES = 200;

/** A text filter, the number of a page, and a value for any of FILTERS. */
type Query = Partial<Record<Filter | 'text' | 'page', string>>;

function hasWords(listing: TrialListing, words: string[]): boolean {
  if (words.length === 0) return true;
  const text = [listing.key, listing.title, ...FILTERS.map((filter) => listing[filter])].join(' ').toLowerCase();
  return words.every((word) => text.includes(word));
}

/** Past the limit, the values of the newest trials are kept. The chosen value is always there. */
function toChoices(counts: Map<string, number>, filter: Filter, chosen?: string): Choices {
  const kept = new Map([...counts].slice(0, MOST_CHOICES));
  if (chosen) kept.set(chosen, counts.get(chosen) ?? 0);
  const values = [...kept].map(([value, count]) => ({ value, count }));
  if (filter !== 'run') values.sort((a, b) => a.value.localeCompare(b.value, 'en', { numeric: true }));
  return { values, leftOut: Math.max(0, counts.size - kept.size) };
}

export function search(listings: TrialListing[], query: Query): Found {
  if (!/^[1-9]\d{0,8}$/.test(query.page ?? '1')) throw new HarnessError('page must be a whole number, from 1.');
  const words = query.text?.toLowerCase().match(/\S+/g) ?? [];
  const chosen = FILTERS.filter((filter) => query[filter]);
  const tallies = new Map(FILTERS.map((filter) => [filter, new Map<string, number>()]));
  const matches: TrialListing[] = [];
  for (const listing of listings.filter((each) => hasWords(each, words))) {
    const failing = chosen.filter((filter) => listing[filter] !== query[filter]);
    if (failing.length === 0) matches.push(listing);
    for (const [filter, counts] of tallies) {
      const value = listing[filter];
      // A filter's counts ignore that filter, so that its other values stay on offer.
      if (value && failing.every((each) => each === filter)) counts.set(value, (counts.get(value) ?? 0) + 1);
    }
  }
  const choices = [...tallies].map(([filter, counts]) => [filter, toChoices(counts, filter, query[filter])]);
  const pages = Math.max(1, Math.ceil(matches.length / PAGE_TRIALS));
  const page = Math.min(Number(query.page ?? 1), pages);
  const trials = matches.slice((page - 1) * PAGE_TRIALS, page * PAGE_TRIALS);
  return { trials, total: matches.length, page, pages, choices: Object.fromEntries(choices) as Found['choices'] };
}
