// The strict servers refuse what the real ones refuse. Without this, passing against them would prove nothing.
import { modelPlanner } from '#agent/planners/index';
import { expect, TASK, test, turnsOf } from '../support/model-test.ts';
import { call, PROVIDERS } from '../support/model.ts';

const history = (body) => body.messages ?? body.input;
const firstUser = (body) => history(body).find(({ role }) => role === 'user');
const FAULTS = {
  'must be answered': (body) => history(body).splice(-1, 1, { role: 'user', content: 'Go on.' }),
  'history has been edited': (body) => (firstUser(body).content = 'Trimmed.'),
  'forcing a tool': (body) => (body.tool_choice = body.system ? { type: 'any' } : 'required'),
  temperature: (body) => (body.temperature = 0),
  'lone surrogate': (body) => (firstUser(body).content += '\ud83d'),
  'schema of navigate is invalid': ({ tools: [tool] }) =>
    ((tool.input_schema ?? tool.parameters ?? tool.function.parameters).properties.url.type = 'text'),
};

for (const provider of PROVIDERS)
  test(`the ${provider} server takes a sound request and refuses each fault in it`, async ({ model }) => {
    const server = await model(() => call('back'));
    const turn = turnsOf(modelPlanner({ model: `${provider}:m` }, TASK));
    await turn();
    await turn();
    const { url, body: sound } = server.requests[1];
    const post = (body) => fetch(server.url + url, { method: 'POST', body });
    expect((await post(sound)).status).toBe(200);
    for (const [message, spoil] of Object.entries(FAULTS)) {
      const body = JSON.parse(sound);
      spoil(body);
      const response = await post(JSON.stringify(body));
      expect([response.status, await response.text()]).toEqual([400, expect.stringContaining(message)]);
    }
  });
