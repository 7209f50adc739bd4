// `proofrun/agent`: the page as a model reads it, and the types that a planner of your own needs.
export { observe } from './browser/observe.ts';
export type { Action } from './contract/action.ts';
export type { Plan, Planner, Turn } from './contract/agent.ts';
export type { Observation } from './contract/observation.ts';
export type { Task } from './contract/task.ts';
