// The planner that asks a model, whichever provider serves it.
import { createHash } from 'node:crypto';
import type { Planner } from '../contract/agent.ts';
import { HarnessError } from '../contract/errors.ts';
import { columnsOf, limitsOf, type Task } from '../contract/task.ts';
import { chooseModel } from './choice.ts';
import { ModelClient, type ModelSettings } from './client.ts';
import { Conversation } from './conversation.ts';
import { planOf } from './plan.ts';
import { priceOf } from './prices.ts';
import { systemPrompt } from './prompt.ts';
import { toolsFor } from './tools.ts';

export function modelPlanner(settings: ModelSettings, task: Task, onRetry?: (message: string) => void): Planner {
  const client = new ModelClient(settings, limitsOf(task), onRetry);
  const conversation = new Conversation(task);
  const system = systemPrompt(settings.instructions);
  const tools = toolsFor(task);
  return {
    async next(turn, signal) {
      conversation.tell(turn);
      for (;;) {
        const reply = await client.ask({ system, tools, entries: conversation.entries }, signal);
        if (reply.stop !== 'overflow') {
          const plan = planOf(reply, tools, Object.keys(columnsOf(task)));
          conversation.hear(reply, plan);
          return { ...plan, usage: client.takeUsage() };
        }
        if (!conversation.shrink(turn))
          throw new HarnessError(
            `The context of ${client.title} cannot hold the prompt, the task and the start of one page. Give it at least 8,192 tokens (llama-server: -c 8192), or shorten the goal. ${reply.text.slice(0, 500)}`.trim(),
          );
        onRetry?.(`The conversation has outgrown the context of ${client.title}. Going on from a digest.`);
      }
    },
  };
}

/** Throws a HarnessError for a bad name or a missing key. Loads no SDK. */
export function describeModel(settings: ModelSettings): {
  model: string;
  endpoint?: string;
  promptHash: string;
  priced: boolean;
} {
  const choice = chooseModel(settings.model);
  const everyTool = toolsFor({ columns: { any: 'text' }, files: ['any'] });
  const prompt = JSON.stringify([systemPrompt(settings.instructions), everyTool]);
  return {
    model: choice.name,
    ...(choice.endpoint && { endpoint: choice.endpoint }),
    promptHash: createHash('sha256').update(prompt).digest('hex').slice(0, 12),
    priced: priceOf(choice) !== undefined,
  };
}
