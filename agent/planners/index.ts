// Exports what the harness needs to plan with a model.
export { draftTask, taskFromGoal } from './draft.ts';
export { describeModel, modelPlanner } from './model.ts';
