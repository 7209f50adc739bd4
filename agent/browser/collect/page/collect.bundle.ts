// The collector's script in the page: answers one question, and leaves nothing behind.
import type { Answer, Question, RowSource } from '../messages.ts';
import { readRows } from './appended.ts';
import { byHeaders } from './by-headers.ts';
import { byPattern } from './by-pattern.ts';
import { lazyMap, readFact } from './facts.ts';
import { generalise } from './like.ts';
import type { RowReader } from './listing.ts';
import { PathError } from './path.ts';
import { scrollOn } from './scroll.ts';
import { readHiddenText } from './sight.ts';
import { suggest } from './suggest.ts';

/** A variable of the function that ask.ts wraps around this script. */
declare const exported: { answer?: (question: Question) => Promise<string> };

function readerOf(source: RowSource): RowReader {
  return 'headers' in source ? byHeaders(source.headers, source.table) : byPattern(source.pattern, source.table);
}

async function answer(asked: Question): Promise<Answer<unknown>> {
  const map = lazyMap();
  switch (asked.question) {
    case 'rows':
      return readRows(readerOf(asked.source), asked.ends);
    case 'scroll':
      return scrollOn(readerOf(asked.source), asked);
    case 'like':
      return generalise(asked);
    case 'facts':
      return { found: asked.facts.map((fact) => readFact(fact, asked.table, map)), rank: 0 };
    case 'suggest':
      return { found: asked.values.map(([column, value]) => suggest(column, value, map)), rank: 0 };
  }
}

exported.answer = async (question) => {
  readHiddenText(question.hiddenText);
  try {
    return JSON.stringify(await answer(question));
  } catch (error) {
    if (error instanceof PathError) return JSON.stringify({ kind: 'invalid', problem: error.message });
    throw error;
  }
};
