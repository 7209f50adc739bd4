// Lists the providers. To add one, write its file in this folder and add it here.
import type { Provider } from '../provider.ts';
import { anthropic } from './anthropic.ts';
import { openAiChat } from './openai-chat.ts';
import { openAi } from './openai.ts';

export const PROVIDERS: Provider[] = [anthropic, openAi, openAiChat];
