// Reads a site's sample data from the plain file beside it.
import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';

export function readRecords<Column extends string>(file: URL): Record<Column, string>[] {
  return parse<Record<string, string>>(readFileSync(file), { columns: true, bom: true }) as Record<Column, string>[];
}

/** `2026-03-04` as `Mar 4, 2026`, or in the style asked for. */
export function showDate(iso: string, locale = 'en-US', dateStyle: 'short' | 'medium' | 'long' = 'medium'): string {
  return new Date(iso).toLocaleDateString(locale, { dateStyle, timeZone: 'UTC' });
}

export function slugOf(name: string): string {
  return name.toLowerCase().replace(/[^a-z0-9]+/g, '-');
}
