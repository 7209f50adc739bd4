// An actor is whoever acts in a trial: a planner in Proofrun's loop, or an agent with its own loop.
import type { Page } from 'playwright';
import type { Capabilities, RunEvent } from '../../agent/contract/events.ts';
import type { Claim } from '../../agent/contract/result.ts';
import type { Operator } from '../control/operator.ts';
import type { Stage, StageOptions } from '../stage/stage.ts';
import type { TrialIdentity } from '../trial/store/record.ts';

export type ActorIdentity = Pick<
  TrialIdentity,
  'agent' | 'source' | 'model' | 'endpoint' | 'promptHash' | 'settings' | 'agentHash' | 'agentFiles'
>;

/** What a user's agent is told of its trial. The case's variables are left out, because they may hold the answer. */
export type TrialLabels = Pick<TrialIdentity, 'trialId' | 'case' | 'seed'>;

export interface ActorInput extends Pick<StageOptions, 'task' | 'secrets' | 'journal' | 'signal'> {
  stage: Stage;
  trial: TrialLabels;
  /** A module has prepared the page, so the start page is not opened again. */
  prepared?: boolean;
  /** The trial's events so far. */
  events: readonly RunEvent[];
  operator: Operator;
  vars: Record<string, string>;
  runDir: string;
  /** Absent when the agent starts on the page as it is. */
  startUrl?: string;
  stepPictures: boolean;
  /** Called when another tab becomes the active one. */
  onPage: (page: Page) => void;
}

export interface Actor {
  identity: ActorIdentity;
  capabilities: Capabilities;
  /** A command connects from another process, so it cannot share a browser with other trials. */
  needsOwnBrowser: boolean;
  act(input: ActorInput): Promise<Claim>;
}
