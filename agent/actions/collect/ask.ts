// Sends a question to collect's script in the page, frame by frame, and picks the best reply.
import { callIn } from '../../browser/bridge.ts';
import type { Fact } from '../../contract/collect.ts';
import type { ActResult } from '../../contract/observation.ts';
import type { FactValue, PageReply, Problem, Question, Questions } from '../../extract/messages.ts';
import type { CollectHost, ReadableFrame } from '../collect-host.ts';
import { PdfFrame } from './pdf-frame.ts';

export type FoundInFrame<T> = { found: T; frame: ReadableFrame };
type FrameReply<T> = { reply: PageReply<T>; frame: ReadableFrame };

export function toFailure({ kind, problem }: Problem): ActResult {
  return { failure: kind === 'invalid' ? 'invalid' : 'target', message: problem };
}

export async function askFrame<K extends keyof Questions>(
  host: CollectHost,
  frame: ReadableFrame,
  question: K,
  details: Questions[K]['ask'],
): Promise<PageReply<Questions[K]['found']>> {
  const options = { hiddenText: host.task.hiddenText ?? false, exact: host.exactMatching() };
  if (frame instanceof PdfFrame)
    return frame.answer({ question, ...options, ...details } as Question) as PageReply<Questions[K]['found']>;
  // A single JSON string goes each way, because Playwright's own serialiser is many times slower on 50,000 rows.
  const asked = JSON.stringify({ question, ...options, ...details });
  try {
    const json = await host.read('collecting from the page', () => callIn(frame, 'collect', asked));
    return JSON.parse(json) as PageReply<Questions[K]['found']>;
  } catch (error) {
    // A child frame, such as an advert, may be removed at any time. That must not fail the whole step.
    if (frame.parentFrame() && frame.isDetached()) return { kind: 'missing', problem: 'The frame has gone.' };
    throw error;
  }
}

/** Picks the best-ranked result, from the earliest frame in a tie. With no result, picks the most useful problem. */
function pickBest<T>(replies: FrameReply<T>[]): FoundInFrame<T> | Problem {
  const results = replies.flatMap(({ reply, frame }) => ('found' in reply ? { ...reply, frame } : []));
  const [best] = results.sort((a, b) => a.rank - b.rank);
  const problems = replies.flatMap(({ reply }) => ('problem' in reply ? reply : []));
  const specific = problems.find(({ kind }) => kind !== 'missing');
  const [longest] = problems.sort((a, b) => b.problem.length - a.problem.length);
  return best ?? specific ?? longest ?? { kind: 'missing', problem: 'No frame can be read.' };
}

export async function askAllFrames<K extends 'rows' | 'like'>(
  host: CollectHost,
  question: K,
  details: Questions[K]['ask'],
): Promise<FoundInFrame<Questions[K]['found']> | Problem> {
  const replies = [];
  for (const frame of await host.frames())
    replies.push({ reply: await askFrame(host, frame, question, details), frame });
  const ranks = replies.flatMap(({ reply }) => ('found' in reply ? reply.rank : []));
  const tied = ranks.filter((rank) => rank === Math.min(...ranks)).length;
  const isTable = 'source' in details && 'headers' in details.source;
  if (!isTable || tied < 2) return pickBest(replies);
  const problem = `Tables in ${tied} frames fit. Pick one with \`table\`, by words in or above it.`;
  return { kind: 'ambiguous', problem };
}

/** Reads each fact from the first frame that has it. */
export async function askFacts(
  host: CollectHost,
  facts: Fact[],
  table?: string,
): Promise<(FoundInFrame<FactValue> | Problem)[]> {
  const lookups = facts.map((fact) => ({ fact, replies: [] as FrameReply<FactValue>[] }));
  for (const frame of facts.length > 0 ? await host.frames() : []) {
    const pending = lookups.filter(({ replies }) =>
      replies.every(({ reply }) => 'kind' in reply && reply.kind === 'missing'),
    );
    if (pending.length === 0) break;
    const all = await askFrame(host, frame, 'facts', { facts: pending.map(({ fact }) => fact), table });
    for (const [index, { replies }] of pending.entries()) {
      const reply = 'found' in all ? all.found[index] : all;
      if (reply) replies.push({ reply, frame });
    }
  }
  return lookups.map(({ replies }) => pickBest(replies));
}
