// Loads NAME.playbook.yaml with the files that it includes, and refuses one that could not be replayed to its end.
import { createHash } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import type { Static, TSchema } from '@sinclair/typebox';
import { HarnessError } from '../../agent/contract/errors.ts';
import type { Playbook, StepOrigin } from '../../agent/contract/playbook.ts';
import { describePlace, type Place } from '../../agent/contract/stale.ts';
import { didYouMean, type JsonSchema, type Problem } from '../../agent/contract/validate.ts';
import { decodeText, displayPath } from './file.ts';
import { VARIABLE } from './fill.ts';
import { playbookMistakes, PlaybookSchema, stepMistakes, StepsSchema } from './playbook-schema.ts';
import type { Include, WrittenStep } from './playbook-schema.ts';
import type { Spec } from './schema.ts';
import { parseYaml, readYaml, throwIfProblems, type Locate } from './yaml.ts';

/** Files that include one another several times can multiply, so the steps that they add are limited. */
const MAX_INCLUDED_STEPS = 2000;

/** The keys of an `include` step that apply to every step of its file. */
export type Scope = Pick<Include, 'if' | 'with'> & { place: Place };

export interface LoadedStep extends Omit<StepOrigin, 'includedFrom' | 'vars'> {
  if?: string;
  /** The includes that lead to the step, outermost first. */
  scopes: Scope[];
}

export interface LoadedPlaybook extends Playbook<LoadedStep> {
  file: string;
  /** It changes when the playbook or any file that it includes does. */
  hash: string;
}

/** Texts to load in place of the files that have these real paths. */
export type Drafts = ReadonlyMap<string, string>;

export function playbookPath({ file }: Pick<Spec, 'file'>): string {
  return `${file.replace(/(\.eval)?\.ya?ml$/i, '')}.playbook.yaml`;
}

/** The lines that follow an error in an included file. */
export function includeTrail(scopes: Scope[]): string {
  const lines = scopes.map(({ place }) => `\n  included from ${describePlace(place)}`);
  return lines.toReversed().join('');
}

/** The variables that steps use, directly or in an include below the first `depth`. */
function variablesUsed(steps: LoadedStep[], depth: number): string[] {
  const texts = JSON.stringify(steps.map((step) => [step.written, step.if, step.scopes.slice(depth)]));
  return [...texts.matchAll(VARIABLE)].map(([, name = '']) => name);
}

const sha256 = (data: string): string => createHash('sha256').update(data).digest('hex');

function readSteps<S extends TSchema>(file: string, drafts: Drafts, schema: S, check: (value: unknown) => Problem[]) {
  const draft = drafts.size > 0 ? drafts.get(realpathSync(file)) : undefined;
  if (draft === undefined) return readYaml(file, schema, check);
  const { value, locate } = parseYaml(file, decodeText(file, Buffer.from(draft)), schema as JsonSchema);
  throwIfProblems(check(value), locate);
  return { value: value as Static<S>, hash: sha256(draft), locate };
}

/** A step and the means to refuse it at its own line. */
type Located = LoadedStep & { refuse: (message: string) => void };

class StepLoader {
  readonly hashes: string[] = [];
  private includedSteps = 0;
  private readonly drafts: Drafts;

  constructor(drafts: Drafts) {
    this.drafts = drafts;
  }

  /** `files` has the real paths of the files that lead here, and ends with the one that holds `steps`. */
  expand(steps: WrittenStep[], base: Problem['path'], locate: Locate, files: string[], scopes: Scope[]): Located[] {
    return steps.flatMap((step, index) => {
      const { file, line } = locate(...base, index);
      const place = { file: relative('.', file), line };
      const refuse = (message: string, ...keys: string[]): void =>
        throwIfProblems([{ path: [...base, index, ...keys], message: message + includeTrail(scopes) }], locate);
      if (scopes.length > 0 && ++this.includedSteps > MAX_INCLUDED_STEPS)
        refuse(`is past the limit of ${MAX_INCLUDED_STEPS} included steps.`);
      if (!('include' in step)) {
        const { if: condition, ...written } = step;
        return { written, if: condition, place, path: [...base, index], scopes, refuse };
      }

      const included = resolve(dirname(file), step.include);
      if (!existsSync(included)) refuse(`names ${displayPath(included)}, and there is no such file.`, 'include');
      const chain = [...files, realpathSync(included)];
      if (new Set(chain).size < chain.length)
        refuse(`makes a cycle: ${chain.map(displayPath).join(' includes ')}.`, 'include');
      const inner = this.include(included, chain, [...scopes, { if: step.if, with: step.with, place }]);

      // A misspelt name would leave the trial's own variable in force, with nothing to show it.
      const used = variablesUsed(inner, scopes.length + 1);
      for (const name of Object.keys(step.with ?? {}).filter((each) => !used.includes(each)))
        refuse(`is not a {{variable}} that ${step.include} uses.${didYouMean(name, used)}`, 'with', name);
      return inner;
    });
  }

  private include(file: string, files: string[], scopes: Scope[]): Located[] {
    let read;
    try {
      read = readSteps(file, this.drafts, StepsSchema, stepMistakes);
    } catch (error) {
      throw error instanceof HarnessError ? new HarnessError(error.message + includeTrail(scopes)) : error;
    }
    this.hashes.push(read.hash);
    return this.expand(read.value, [], read.locate, files, scopes);
  }
}

function checkEnding(steps: Located[]): void {
  const alwaysRuns = (step: LoadedStep): boolean => [step, ...step.scopes].every((each) => each.if === undefined);
  const finish = steps.findIndex((step) => step.written.action === 'finish' && alwaysRuns(step));
  const last = steps.at(-1)!;
  if (finish >= 0) steps[finish + 1]?.refuse('comes after finish, so it would never run.');
  else if (last.written.action === 'finish') last.refuse('is the last finish, so no `if` may leave it out.');
  else last.refuse('is the last step, but is not a finish step. The playbook may have been cut off.');
}

export function loadPlaybook(file: string, drafts: Drafts = new Map()): LoadedPlaybook {
  const { value, hash, locate } = readSteps(file, drafts, PlaybookSchema, playbookMistakes);
  const loader = new StepLoader(drafts);
  const steps = loader.expand(value.steps, ['steps'], locate, [realpathSync(file)], []);
  checkEnding(steps);
  // With no includes the hash is the file's own, as it is in the records of the first release.
  const whole = loader.hashes.reduce((soFar, each) => sha256(soFar + each), hash);
  return { ...value, steps, file, hash: whole };
}

/** A playbook that cannot be loaded has no hash. The trial that needs it reports why. */
export function playbookHash(file: string): string | undefined {
  try {
    return loadPlaybook(file).hash;
  } catch (error) {
    if (error instanceof HarnessError) return undefined;
    throw error;
  }
}
