// The entry point of collect's script in the page. It answers one question, and leaves no globals behind.
import { expandFact, type PageReply, type Question, type RowSource } from '../../../extract/messages.ts';
import { allowHiddenText } from './content.ts';
import { readFact } from './facts/facts.ts';
import { suggestFacts } from './facts/suggest.ts';
import { patternReader } from './list/by-pattern.ts';
import { generaliseExample } from './list/like.ts';
import { PathError } from './list/path.ts';
import { matching } from './matching.ts';
import { readRows } from './read-rows.ts';
import type { RowReader } from './row-list.ts';
import { scrollAndRead } from './scroll.ts';
import { headersReader } from './table/by-headers.ts';
import { sweepAll } from './table/sideways.ts';

/** bridge.ts wraps this script in a function that declares this variable. */
declare const exported: { answer?: (question: Question) => Promise<string> };

function createReader(source: RowSource): RowReader {
  return 'headers' in source ? headersReader(source) : patternReader(source);
}

function readsColumns(asked: Question): boolean {
  if (asked.question === 'facts') return asked.facts.some((fact) => expandFact(fact).column !== undefined);
  return 'source' in asked && 'headers' in asked.source;
}

async function dispatch(asked: Question): Promise<PageReply<unknown>> {
  if (readsColumns(asked)) await sweepAll();
  switch (asked.question) {
    case 'rows':
      return readRows(createReader(asked.source), asked.ends);
    case 'scroll':
      return scrollAndRead(createReader(asked.source), asked);
    case 'like':
      return generaliseExample(asked);
    case 'facts':
      return { found: asked.facts.map((fact) => readFact(fact, asked.table)), rank: 0 };
    case 'suggest':
      return { found: asked.values.map(([column, value]) => suggestFacts(column, value)), rank: 0 };
  }
}

exported.answer = async (question) => {
  allowHiddenText(question.hiddenText);
  matching.exact = question.exact;
  try {
    return JSON.stringify(await dispatch(question));
  } catch (error) {
    if (error instanceof PathError) return JSON.stringify({ kind: 'invalid', problem: error.message });
    throw error;
  }
};
