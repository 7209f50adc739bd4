// Turns one row of a CSV of trials into a sample.
import type { Outcome } from '../../agent/contract/events.ts';
import { isGraded } from '../trial/store/record.ts';
import { CATEGORIES, conditionName, SOURCES, type Sample } from './sample.ts';

export const NEEDED = ['eval', 'trial', 'passed'];
/** The highest value of each column of figures. Another tool may use the name for something else, or another scale. */
export const FIGURES = { score: 1, confidence: 1, ms: Infinity, steps: Infinity, usd: Infinity };
export type Figure = keyof typeof FIGURES;
const LABELS = ['case', 'condition', 'tags', 'agent', 'source', 'project'];
const ENDINGS = ['outcome', 'cause', 'category', 'false_success', 'exposed'];
const GATE = ['min_pass_rate', 'min_score', 'min_robustness', 'gate_confidence', 'sequential'];
/** These columns differ in nearly every row. The others repeat, so rows can share what is read from them. */
export const VARYING = ['trial', 'input_tokens', ...Object.keys(FIGURES)];
export const OPTIONAL = [...LABELS, ...ENDINGS, ...GATE, ...VARYING.slice(1)];

const WORDS: [RegExp, Outcome][] = [
  [/^(1([.,]0+)?|true|t|yes|y|pass(ed)?)$/i, 'pass'],
  [/^(0([.,]0+)?|false|f|no|n|fail(ed)?)$/i, 'fail'],
  [/^error$/i, 'error'],
  [/^skip(ped)?$/i, 'skipped'],
];

export interface CsvRow {
  cell: (name: string) => string;
  refuse: (name: string, wanted: string) => never;
  where: () => string;
}

const parseOutcome = (text: string): Outcome | undefined => WORDS.find(([words]) => words.test(text))?.[1];

/** Returns undefined unless the text is a number from 0 to `highest`. */
export function parseFigure(text: string, highest: number): number | undefined {
  const value = Number(text.replace(',', '.'));
  return text !== '' && Number.isFinite(value) && value >= 0 && value <= highest ? value : undefined;
}

/** A key that holds undefined still takes memory. */
function withoutGaps<T extends object>(fields: T): T {
  const kept = {} as T;
  for (const key in fields) if (fields[key] !== undefined) kept[key] = fields[key];
  return kept;
}

/** `shared` returns an earlier value that equals the given one, so that the rows of a large file hold it once. */
export function parseLabels({ cell, refuse }: CsvRow, shared: <T>(value: T) => T): Sample {
  const label = (name: string): string | undefined => (cell(name) ? shared(cell(name)) : undefined);
  const share = (name: string): number | undefined =>
    cell(name) ? (parseFigure(cell(name), 1) ?? refuse(name, 'a number from 0 to 1')) : undefined;
  const flag = (name: string): boolean | undefined =>
    cell(name) ? (parseOutcome(cell(name)) ?? refuse(name, '1 or 0')) === 'pass' : undefined;

  const outcome =
    parseOutcome(cell('passed') || cell('outcome')) ??
    refuse('passed', '1 or 0, true or false, or error for a trial that was not judged');
  const gate = withoutGaps({
    minPassRate: share('min_pass_rate'),
    minScore: share('min_score'),
    minRobustness: share('min_robustness'),
    confidence: share('gate_confidence'),
    sequential: flag('sequential'),
  });
  return withoutGaps({
    id: label('eval') ?? refuse('eval', "the eval's name"),
    trial: 0,
    case: label('case'),
    condition: conditionName(label('condition')),
    exposed: flag('exposed'),
    tags: cell('tags') ? shared(cell('tags').match(/[^\s,;]+/g) ?? []) : undefined,
    project: label('project'),
    agent: label('agent') ?? 'agent',
    // In another tool's file, "source" may mean something else. A value that we do not know counts as external.
    source: SOURCES.find((each) => each === cell('source').toLowerCase()) ?? 'external',
    outcome,
    cause: outcome === 'pass' ? undefined : label('cause'),
    category: CATEGORIES.find((each) => each === cell('category')),
    falseSuccess: parseOutcome(cell('false_success')) === 'pass' || undefined,
    gate: Object.keys(gate).length > 0 ? shared(gate) : undefined,
  });
}

type Figures = Pick<Sample, Figure>;

/** A sample that holds its own figures, and reads every other field from labels that many rows share. */
class MeasuredSample implements Sample {
  private readonly labels: Sample;
  score;
  confidence;
  ms;
  steps;
  usd;

  constructor(labels: Sample, { score, confidence, ms, steps, usd }: Figures) {
    this.labels = labels;
    this.score = score;
    this.confidence = confidence;
    this.ms = ms;
    this.steps = steps;
    this.usd = usd;
  }

  get id() {
    return this.labels.id;
  }
  get trial() {
    return this.labels.trial;
  }
  get case() {
    return this.labels.case;
  }
  get condition() {
    return this.labels.condition;
  }
  get exposed() {
    return this.labels.exposed;
  }
  get tags() {
    return this.labels.tags;
  }
  get project() {
    return this.labels.project;
  }
  get agent() {
    return this.labels.agent;
  }
  get source() {
    return this.labels.source;
  }
  get outcome() {
    return this.labels.outcome;
  }
  get cause() {
    return this.labels.cause;
  }
  get category() {
    return this.labels.category;
  }
  get falseSuccess() {
    return this.labels.falseSuccess;
  }
  get gate() {
    return this.labels.gate;
  }
}

/** A row with no figures is its labels. `figure` reads one column of figures. */
export function withFigures(labels: Sample, { cell }: CsvRow, figure: (name: Figure) => number | undefined): Sample {
  const graded = isGraded(labels);
  const figures = {
    score: figure('score'),
    confidence: figure('confidence'),
    ms: graded ? figure('ms') : undefined,
    steps: graded ? figure('steps') : undefined,
    // Tokens with no cost mean that the price is unknown.
    usd: figure('usd') ?? (cell('input_tokens') ? null : undefined),
  };
  return Object.values(figures).every((value) => value === undefined) ? labels : new MeasuredSample(labels, figures);
}
