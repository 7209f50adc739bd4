// The planner that asks a model for each action.
import { createHash } from 'node:crypto';
import type { Planner } from '../contract/agent.ts';
import { HarnessError } from '../contract/errors.ts';
import type { Vision } from '../contract/observation.ts';
import { taskLimits, type Task } from '../contract/task.ts';
import { chooseModel } from '../model/choice.ts';
import { ModelClient, type ModelSettings, type Timing } from '../model/client.ts';
import { VISION_REMEDY } from '../model/errors.ts';
import { findPrice } from '../model/prices.ts';
import { Conversation } from './conversation.ts';
import { parseReply } from './plan.ts';
import { systemPrompt } from './prompt.ts';
import { toolsFor } from './tools.ts';

function visionFor({ model, vision }: ModelSettings): Vision {
  return vision ?? (chooseModel(model).provider.oftenTextOnly ? 'off' : 'ask');
}

export function modelPlanner(
  settings: ModelSettings,
  task: Task,
  onRetry?: (message: string) => void,
  timing?: Timing,
): Planner {
  const client = new ModelClient(settings, { limits: taskLimits(task), onRetry, timing });
  const conversation = new Conversation(task);
  const offer = { ...task, vision: visionFor(settings) };
  const system = systemPrompt(offer, settings.instructions);
  const tools = toolsFor(offer);
  return {
    async next(turn, signal) {
      conversation.addTurn(turn);
      for (;;) {
        const reply = await client.ask({ system, tools, messages: conversation.messages }, signal);
        if (reply.stop !== 'overflow') {
          const plan = parseReply(reply, tools, Object.keys(task.columns ?? {}));
          conversation.addReply(reply, plan);
          return { ...plan, usage: client.takeUsage() };
        }
        if (!conversation.shrink(turn)) {
          const problem = `The context of ${client.title} cannot hold the prompt, the task and the start of one page. Give it at least 8,192 tokens (llama-server: -c 8192), or shorten the goal.`;
          const sentences = [problem, turn.pictures?.length && VISION_REMEDY, reply.text.slice(0, 500)];
          throw new HarnessError(sentences.filter(Boolean).join(' '));
        }
        onRetry?.(`The conversation has outgrown the context of ${client.title}. Going on from a digest.`);
      }
    },
    onTimeout: () => client.throwIfTimeWasLost(),
  };
}

/** Identifies the model and the prompt without loading an SDK. Throws a HarnessError for a bad name or a missing key. */
export function describeModel(settings: ModelSettings) {
  const choice = chooseModel(settings.model);
  const everything = { columns: { any: 'text' as const }, files: ['any'], vision: visionFor(settings) };
  const prompt = JSON.stringify([systemPrompt(everything, settings.instructions), toolsFor(everything)]);
  return {
    model: choice.name,
    ...(choice.endpoint && { endpoint: choice.endpoint }),
    promptHash: createHash('sha256').update(prompt).digest('hex').slice(0, 12),
    priced: findPrice(choice) !== undefined,
  };
}
