// Gathers what a step matched loosely or inferred, so that its recording replays with whole matching.
import type { ActionOf } from '../../contract/action.ts';
import type { Fact } from '../../contract/collect.ts';
import { expandFact, type FactValue, type PageRows, type RowSource } from '../../extract/messages.ts';
import type { CollectHost } from '../collect-host.ts';

type Collect = ActionOf<'collect'>;

export class ExactForm {
  readonly #host: CollectHost;
  readonly #headers = new Map<string, string>();
  readonly #facts = new Map<string, Fact>();
  readonly #skip = new Set<string>();
  #table?: string;

  constructor(host: CollectHost) {
    this.#host = host;
  }

  /** Reports a loose match once, and returns the exact text if it differs from what was written. */
  #report(written: string | undefined, text: string | undefined): string | undefined {
    if (written === undefined || text === undefined || written === text) return undefined;
    const { looseMatches, guards } = this.#host;
    // A playbook may not hold a secret, and `*` still matches it.
    const redacted = guards.redact(text);
    const exact = redacted === text ? text : redacted.replace(/\{\{[^}]*\}\}/g, '*');
    if (!looseMatches.some((each) => each.written === written && each.exact === exact))
      looseMatches.push({ written, exact });
    return exact;
  }

  addRows(source: RowSource, { exact }: PageRows): void {
    for (const [at, [key, written]] of Object.entries('headers' in source ? source.headers : {}).entries()) {
      const header = this.#report(written, exact.headers?.[at]);
      if (header !== undefined) this.#headers.set(key, header);
    }
    this.#table ??= this.#report(source.table, exact.table);
    if (!source.skip && !this.#host.exactMatching()) for (const entry of exact.skip) this.#skip.add(entry);
  }

  addFact(key: string, written: Fact, table: string | undefined, { exact }: FactValue): void {
    if (!exact) return;
    const query = expandFact(written);
    const row = this.#report(query.row, exact.fact.row) ?? query.row;
    const column = this.#report(query.column, exact.fact.column) ?? query.column;
    const fact = { ...exact.fact, ...(row !== undefined && { row }), column };
    // Each page of a step may word it differently, and then only `*` fits them all.
    const earlier = expandFact(this.#facts.get(key) ?? fact);
    if (earlier.row !== row) fact.row = `*${query.row}*`;
    if (earlier.column !== column) fact.column = `*${query.column}*`;
    this.#facts.set(key, fact);
    this.#table ??= this.#report(table, exact.table);
  }

  /** Returns the action with the exact texts in place of the loose ones, and with the inferred `skip`. */
  applyTo(action: Collect): Collect {
    const inferred = [...this.#skip].map((entry) => this.#host.guards.redact(entry));
    if (inferred.length > 0) this.#report('the rows to skip', `skip: ${JSON.stringify(inferred)}`);
    return {
      ...action,
      headers: { ...action.headers, ...Object.fromEntries(this.#headers) },
      facts: { ...action.facts, ...Object.fromEntries(this.#facts) },
      table: this.#table ?? action.table,
      skip: action.skip ?? inferred,
    };
  }
}
