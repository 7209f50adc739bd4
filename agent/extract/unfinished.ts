// Remembers the lists that have more rows than were read. A later step may read on, so only `finish` can judge them.

export interface UnfinishedList {
  /** The keys that were read from the list. */
  keys: string;
  /** The number of the last page that was read, if the list has page numbers. */
  page?: number;
  rowsSeen: number;
  reason: string;
}

export class UnfinishedLists {
  #lists: UnfinishedList[] = [];

  add(list: UnfinishedList): void {
    this.#lists.push(list);
  }

  clear(): void {
    this.#lists = [];
  }

  /** Removes and returns the list that a reading goes on with. `page` is the number that its pager declares. */
  resume(keys: string, hasNumbers: boolean, page: number | undefined): UnfinishedList | undefined {
    const goesOn = (last?: number): boolean =>
      last === undefined || (hasNumbers && [undefined, last, last + 1].includes(page));
    const list = this.#lists.findLast((each) => each.keys === keys && goesOn(each.page));
    this.#lists = this.#lists.filter((each) => each !== list);
    return list;
  }

  get reasons(): string[] {
    return [...new Set(this.#lists.map(({ reason }) => reason))];
  }
}
