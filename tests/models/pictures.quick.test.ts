// Checks that pictures reach a model in each API's format, and stay within the context budget.
import { PICTURE } from '../support/model-pictures.ts';
import { expect, modelTurns, test } from '../support/model-test.ts';
import { call, PROVIDERS } from '../support/model.ts';

const sent = { mediaType: 'image/png', bytes: Buffer.from(PICTURE.base64, 'base64') };
const IN_RESULT = {
  anthropic: ({ messages }) => messages.at(-1).content[0].content.at(-1).type === 'image',
  openai: ({ input }) => input.at(-1).output.at(-1).type === 'input_image',
  'openai-chat': ({ messages }) => messages.at(-2).role === 'tool' && messages.at(-1).role === 'user',
};

for (const provider of PROVIDERS) {
  test(`${provider}: a picture goes in the first message and in a tool's result`, async ({ model }) => {
    const server = await model(() => call('back'));
    const turn = modelTurns(`${provider}:m`);
    await turn({ page: 'First', pictures: [PICTURE] });
    await turn({ page: 'Second', pictures: [PICTURE] });
    await turn({ page: 'Third' });
    expect(server.seen.map(({ pictures }) => pictures)).toEqual([[sent], [sent], []]);
    expect(server.seen[2].all).toMatch(/First[^]*Second[^]*Third/);
    expect(IN_RESULT[provider](server.seen[1].body)).toBe(true);
  });

  test(`${provider}: a server that refuses a picture is a harness error that names the option`, async ({ model }) => {
    for (const [status, message] of [
      [500, 'image input is not supported - hint: you may need to provide the mmproj'],
      [404, 'No endpoints found that support image input'],
      [400, 'messages[1].content must be a string'],
    ]) {
      const server = await model(() => ({ status, body: { error: { message } } }));
      const error = await modelTurns(`${provider}:m`)({ pictures: [PICTURE] }).catch((caught) => caught);
      expect([error.name, server.requests.length]).toEqual(['HarnessError', 1]);
      expect(error.message).toContain(message);
      expect(error.message).toMatch(/`vision`.*PROOFRUN_VISION/);
    }
    await expect(modelTurns(`${provider}:m`)()).rejects.not.toThrow(/vision/);
  });
}

for (const { name, picture, most } of [
  { name: 'their number', picture: PICTURE, most: 20 },
  { name: 'their area', picture: { ...PICTURE, width: 2000, height: 2000 }, most: 6 },
])
  test(`old pictures are dropped by ${name}, and the latest is always sent`, async ({ model }) => {
    const server = await model(() => call('back'));
    const turn = modelTurns('anthropic:m');
    for (let step = 0; step < 25; step++) await turn({ page: 'word '.repeat(100) + step, pictures: [picture] });
    expect(Math.max(...server.seen.map(({ allPictures }) => allPictures.length))).toBe(most);
    expect(server.seen.every(({ pictures }) => pictures.length === 1)).toBe(true);
  });

test('a server that takes one picture at a time gets the latest', async ({ model }) => {
  const tooMany = {
    status: 400,
    body: { object: 'error', message: 'At most 1 image(s) may be provided in one request.' },
  };
  await model(({ allPictures }) => (allPictures.length > 1 ? tooMany : call('back')));
  const turn = modelTurns('openai-chat:m');
  for (let step = 0; step < 3; step++) expect(await turn({ pictures: [PICTURE] })).toHaveProperty('action');
});
