// Puts a question to the script in the page, frame by frame, and picks the best answer.
import { readFileSync } from 'node:fs';
import type { Frame } from 'playwright';
import type { Fact } from '../../contract/collect.ts';
import type { ActResult } from '../../contract/observation.ts';
import type { CollectHost } from './host.ts';
import type { Answer, Problem, Questions, Reading } from './messages.ts';

let script: string | undefined;

export interface Located<T> {
  found: T;
  frame: Frame;
}

export function failureOf({ kind, problem }: Problem): ActResult {
  return { failure: kind === 'invalid' ? 'invalid' : 'target', message: problem };
}

export async function askFrame<K extends keyof Questions>(
  host: CollectHost,
  frame: Frame,
  question: K,
  details: Questions[K]['ask'],
): Promise<Answer<Questions[K]['found']>> {
  script ??= readFileSync(new URL('./page/collect.bundle.js', import.meta.url), 'utf8');
  const asked = JSON.stringify(JSON.stringify({ question, hiddenText: host.task.hiddenText ?? false, ...details }));
  // One string each way: Playwright's own serialiser is many times slower on 50,000 rows.
  const call = `(() => { const exported = {}; ${script}\nreturn exported.answer(JSON.parse(${asked})); })()`;
  try {
    const json = await host.read('collecting from the page', () => frame.evaluate<string>(call));
    return JSON.parse(json) as Answer<Questions[K]['found']>;
  } catch (error) {
    // An advert's frame comes and goes, and must not take the whole reading with it.
    if (frame.parentFrame() && frame.isDetached()) return { kind: 'missing', problem: 'The frame has gone.' };
    throw error;
  }
}

/** Of answers that are equally good, the first frame's. Failing that, the problem that says most. */
function best<T>(answers: { answer: Answer<T>; frame: Frame }[]): Located<T> | Problem {
  const found = answers.flatMap(({ answer, frame }) => ('found' in answer ? { ...answer, frame } : []));
  const problems = answers.flatMap(({ answer }) => ('problem' in answer ? answer : []));
  return (
    found.sort((a, b) => a.rank - b.rank)[0] ??
    problems.find(({ kind }) => kind !== 'missing') ??
    problems.sort((a, b) => b.problem.length - a.problem.length)[0] ?? {
      kind: 'missing',
      problem: 'No frame can be read.',
    }
  );
}

export async function ask<K extends 'rows' | 'like'>(
  host: CollectHost,
  question: K,
  details: Questions[K]['ask'],
): Promise<Located<Questions[K]['found']> | Problem> {
  const answers = [];
  for (const frame of await host.frames()) {
    const answer = await askFrame(host, frame, question, details);
    answers.push({ answer, frame });
  }
  const choice = best(answers);
  const title = 'source' in details && 'headers' in details.source;
  const ranks = answers.flatMap(({ answer }) => ('found' in answer ? answer.rank : []));
  const rivals = ranks.filter((rank) => rank === Math.min(...ranks)).length;
  if (title && rivals > 1)
    return {
      kind: 'ambiguous',
      problem: `Tables in ${rivals} frames fit. Pick one with \`table\`, by words in or above it.`,
    };
  return choice;
}

/** Later frames are asked only for what earlier ones lack. */
export async function askFacts(
  host: CollectHost,
  facts: Fact[],
  table?: string,
): Promise<(Located<Reading> | Problem)[]> {
  const answers = facts.map((): { answer: Answer<Reading>; frame: Frame }[] => []);
  for (const frame of facts.length > 0 ? await host.frames() : []) {
    const open = [...facts.entries()].filter(([index]) =>
      answers[index]?.every(({ answer }) => 'kind' in answer && answer.kind === 'missing'),
    );
    if (open.length === 0) break;
    const reply = await askFrame(host, frame, 'facts', { facts: open.map(([, fact]) => fact), table });
    for (const [position, [index]] of open.entries()) {
      const answer = 'found' in reply ? reply.found[position] : reply;
      if (answer) answers[index]?.push({ answer, frame });
    }
  }
  return answers.map(best);
}
