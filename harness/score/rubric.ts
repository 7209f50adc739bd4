// Scores `expect.rubric` from the verdicts that a judge gave, which the record holds.
import { rowValues } from '../../agent/contract/result.ts';
import type { TrialRecord } from '../trial/store/record.ts';
import { compared, NEEDS_MODEL, skipped, unobservable, type Score, type ScorerInput } from './scorer.ts';
import { isPlaybook } from './text.ts';

type Answer = Pick<TrialRecord, 'source' | 'summary' | 'summaryBy' | 'rows'>;

export const NEEDS_JUDGE = 'No judge is set. Set PROOFRUN_JUDGE, or give --judge MODEL.';
const MAX_ANSWER = 100_000;

/** The text for a judge: the agent's summary and its table. If there is nothing to judge, code gives the result. */
export function answerToJudge({ source, summary, summaryBy, rows }: Answer) {
  const lines = rows.map((row) => Object.entries(rowValues(row)).map(([name, value]) => `${name}: ${value ?? ''}`));
  const text = [summaryBy === 'agent' ? summary : '', ...lines.map((cells) => cells.join('; '))].join('\n').trim();
  if (isPlaybook(source)) return skipped('', NEEDS_MODEL);
  if (text === '') return compared(false, '', 'The agent said nothing.');
  if (text.length > MAX_ANSWER) return unobservable('', `The answer is over the limit of ${MAX_ANSWER} characters.`);
  return text;
}

export function scoreRubric({ expect, judgements = [], claim, source, rows }: ScorerInput): Score[] {
  if (!expect.rubric) return [];
  const answer = answerToJudge({ source, rows, summary: claim.summary, summaryBy: claim.by });
  const scorePoint = (point: string): Omit<Score, 'name'> => {
    if (typeof answer !== 'string') return { ...answer, expected: point };
    const judgement = judgements.find((each) => each.point === point);
    if (!judgement) return { ...skipped(point, NEEDS_JUDGE), awaitsJudge: true };
    const { judge, met, reason, quotation } = judgement;
    const actual = `Judged by the model ${judge}: ${reason}${quotation && ` It quotes: "${quotation}"`}`;
    return { ...compared(met, point, actual), judge };
  };
  return expect.rubric
    .map(scorePoint)
    .map((score) => ({ name: 'rubric', ...score, refutesSuccess: score.outcome === 'fail' }));
}
