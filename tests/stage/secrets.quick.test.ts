import fc from 'fast-check';
import { loadSecrets } from '#harness/stage/secrets';
import { expect, PASSWORD, secret, test } from './staging.ts';

const url = 'https://app.example.test/login';
const base64 = (text) => Buffer.from(text).toString('base64');
const codes = (text, spell) => text.replace(/[^a-z\d]/giu, (char) => spell(char.codePointAt(0)));
const ENCODINGS = [
  (text) => text,
  encodeURIComponent,
  encodeURI,
  (text) => encodeURIComponent(encodeURIComponent(text)),
  (text) => new URLSearchParams({ '': text }).toString().slice(1),
  (text) => JSON.stringify(text).slice(1, -1),
  (text) => JSON.stringify(JSON.stringify(text).slice(1, -1)).slice(1, -1),
  (text) => text.replaceAll('&', '&amp;').replaceAll('"', '&quot;').replaceAll('<', '&lt;'),
  (text) => codes(text, (code) => `&#${code};`),
  (text) => codes(text, (code) => `&#x${code.toString(16)};`),
  (text) => text.replaceAll('"', '""'),
  base64,
  (text) => encodeURIComponent(base64(text)),
  (text) => Buffer.from(text).toString('base64url'),
  (text) => Buffer.from(text).toString('hex'),
];

function withValue(value) {
  process.env.GUARDS_TEST_VALUE = value;
  return loadSecrets({ url, secrets: { token: { env: 'GUARDS_TEST_VALUE' } } });
}

test('a secret is redacted in every common encoding', () => {
  const middles = fc.string({
    unit: fc.constantFrom(...Array.from(`ab9 "'&<>%+/\\$.*([é€😀`)),
    minLength: 4,
    maxLength: 16,
  });
  const property = fc.property(middles, (middle) => {
    const { redact } = withValue(`Zq7${middle}k`);
    for (const encode of ENCODINGS) expect(redact(`<${encode(`Zq7${middle}k`)}>`)).toBe('<{{token}}>');
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test('a secret is redacted inside longer base64, at each offset', () => {
  const { redact } = loadSecrets({ url, secrets: secret() });
  for (const user of ['a', 'ab', 'abc'])
    expect(redact(base64(`${user}:${PASSWORD}!`))).toMatch(/^.{3,7}{{password}}.{1,5}$/);
});

test('redacts keys and nested values, and leaves other data alone', () => {
  const { redactDeep } = loadSecrets({ url, secrets: secret() });
  expect(redactDeep({ [PASSWORD]: [{ a: PASSWORD, b: 1234, c: null, d: 'canary' }] })).toEqual({
    '{{password}}': [{ a: '{{password}}', b: 1234, c: null, d: 'canary' }],
  });
});

test('a key of the greatest length is redacted, and a longer one refused', () => {
  const key = fc.sample(fc.constantFrom(...Array.from('aBc3+/\nx')), { seed: 1, numRuns: 4096 }).join('');
  expect(withValue(key).redact(JSON.stringify(key))).toBe('"{{token}}"');
  expect(() => withValue(`${key}x`)).toThrow('over the limit of 4096');
});

test('a secret that cannot be redacted safely is refused, without being shown', () => {
  for (const value of ['123', '2026123', 'invoice', 'Password', 'zzzzzzzzzz']) {
    expect(() => withValue(value)).toThrow(
      /task.secrets.token: the value of GUARDS_TEST_VALUE cannot be kept secret, because/,
    );
    expect(() => withValue(value)).not.toThrow(value);
  }
});

test('a missing variable and a bad origin are named', () => {
  expect(() => loadSecrets({ secrets: { pin: { env: 'GUARDS_UNSET' } } })).toThrow(
    'task.secrets.pin: the environment variable GUARDS_UNSET is not set',
  );
  expect(() => loadSecrets({ secrets: secret(['https://sso.test/login']) })).toThrow(
    'task.secrets.password.origins: "https://sso.test/login" is not an origin',
  );
});

test('a secret is revealed only on its origins', () => {
  const { reveal } = loadSecrets({ url, secrets: secret(['sso.test', 'https://*.corp.test']) });
  for (const origin of ['https://app.example.test', 'https://sso.test', 'https://id.corp.test'])
    expect(reveal('{{password}}', origin)).toEqual({ text: PASSWORD, secret: true });
  for (const origin of [
    'http://app.example.test',
    'https://sso.test:8443',
    'https://sso.test.evil.test',
    'https://evilcorp.test',
    'null',
  ])
    expect(reveal('x {{password}}', origin).refused).toContain(`not on ${origin}`);
  expect(reveal('{{other}}', 'https://evil.test')).toEqual({ text: '{{other}}', secret: false });
});
