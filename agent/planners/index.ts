// Planning with a model. No SDK is loaded until one is asked.
export { draftTask, taskFromGoal } from './draft.ts';
export { hasKey } from './keys.ts';
export { describeModel, modelPlanner } from './model.ts';
