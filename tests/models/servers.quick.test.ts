// Checks that the test server rejects what the real APIs reject. The other model tests rely on that.
import { expect, modelTurns, test } from '../support/model-test.ts';
import { PICTURE } from '../support/model-pictures.ts';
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
  test(`the ${provider} server takes a valid request and refuses each fault in it`, async ({ model }) => {
    const server = await model(() => call('back'));
    const turn = modelTurns(`${provider}:m`);
    await turn();
    await turn();
    const { url, body: valid } = server.requests[1];
    const post = (body) => fetch(server.url + url, { method: 'POST', body });
    expect((await post(valid)).status).toBe(200);
    for (const [message, spoil] of Object.entries(FAULTS)) {
      const body = JSON.parse(valid);
      spoil(body);
      const response = await post(JSON.stringify(body));
      expect([response.status, await response.text()]).toEqual([400, expect.stringContaining(message)]);
    }
  });

const TEXT_FAULTS = [
  [/signed-r0|sealed-r0/, 'other', 'history has been edited'],
  ['image/png', 'image/jpeg', 'is not image/jpeg'],
  [PICTURE.base64, `${PICTURE.base64}!`, 'base64'],
  [/"type":"(image|input_image|image_url)"/, '"type":"picture"', 'unknown type'],
];

for (const provider of PROVIDERS)
  test(`the ${provider} server refuses a changed signature and a malformed picture`, async ({ model }) => {
    const server = await model(() => call('back'));
    const turn = modelTurns(`${provider}:m`);
    await turn();
    await turn({ pictures: [PICTURE] });
    const { url, body } = server.requests[1];
    for (const [right, wrong, message] of TEXT_FAULTS) {
      const response = await fetch(server.url + url, { method: 'POST', body: body.replace(right, wrong) });
      expect([response.status, await response.text()]).toEqual([400, expect.stringContaining(message)]);
    }
  });
