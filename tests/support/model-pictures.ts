// How each of the three model APIs takes a picture, for the test server.
import assert from 'node:assert';
import { PNG } from 'pngjs';

export const PICTURE = {
  type: 'picture',
  mediaType: 'image/png',
  base64: PNG.sync.write(new PNG({ width: 8, height: 8 })).toString('base64'),
  width: 8,
  height: 8,
};

const SIGNATURES = { 'image/png': '89504e47', 'image/jpeg': 'ffd8ff' };

function decode(mediaType, base64) {
  const bytes = Buffer.from(base64 ?? '', 'base64');
  assert(bytes.toString('base64') === base64, 'the data is not base64');
  assert(bytes.toString('hex', 0, 4).startsWith(SIGNATURES[mediaType]), `the data is not ${mediaType}`);
  return { mediaType, bytes };
}

const decodeUrl = (url) => decode(...(/^data:([^;]+);base64,(.*)$/.exec(url)?.slice(1) ?? []));

const FORMATS = {
  anthropic: {
    text: 'text',
    picture: 'image',
    read({ source }) {
      assert(source.type === 'base64', 'source.type: must be base64');
      return decode(source.media_type, source.data);
    },
  },
  openai: { text: 'input_text', picture: 'input_image', read: ({ image_url }) => decodeUrl(image_url) },
  'openai-chat': { text: 'text', picture: 'image_url', read: ({ image_url }) => decodeUrl(image_url.url) },
};

/** Checks the blocks of a user's message or a tool's result, and returns the pictures among them. */
export function checkBlocks(provider, blocks) {
  const { text, picture, read } = FORMATS[provider];
  for (const { type } of blocks) assert(type === text || type === picture, `content: unknown type ${type}`);
  return blocks.filter(({ type }) => type === picture).map(read);
}
