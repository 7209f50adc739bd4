// What tokens cost. A model that is not listed has no price: it never borrows a relative's.
import { readFileSync } from 'node:fs';
import { Type, type Static } from '@sinclair/typebox';
import { HarnessError, messageOf } from '../contract/errors.ts';
import { closed, mapOf, optional } from '../contract/schema.ts';
import { validate } from '../contract/validate.ts';
import type { Tokens } from './provider.ts';

const rate = Type.Number({ minimum: 0 });
/** US dollars for a million tokens. */
const PriceSchema = closed({ input: rate, output: rate, cacheRead: optional(rate), cacheWrite: optional(rate) });
const PricesSchema = mapOf(PriceSchema);
export type Price = Static<typeof PriceSchema>;
type Prices = Record<string, Price>;

function ownPrices(): Prices {
  const setting = process.env.PROOFRUN_PRICES?.trim();
  if (!setting) return {};
  const inline = setting.startsWith('{');
  const fail = (cause: string): HarnessError =>
    new HarnessError(
      `PROOFRUN_PRICES${inline ? '' : ` (${setting})`}: ${cause}\nGive JSON, or a file of it, in dollars per million tokens: {"my-model": {"input": 2, "output": 10}}`,
    );
  let parsed: unknown;
  try {
    parsed = JSON.parse(inline ? setting : readFileSync(setting, 'utf8').trim());
  } catch (error) {
    throw fail(messageOf(error));
  }
  const result = validate<Prices>(PricesSchema, parsed);
  if ('value' in result) return result.value;
  throw fail(
    result.problems.map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': ')).join('; '),
  );
}

export function priceOf({ name, id }: { name: string; id: string }): Price | undefined {
  const listed = JSON.parse(readFileSync(new URL('./prices.json', import.meta.url), 'utf8')) as Prices;
  const names = [name, id, id.replace(/-\d{4}-?\d\d-?\d\d$/, '')];
  return [ownPrices(), listed].flatMap((prices) =>
    names.filter((each) => Object.hasOwn(prices, each)).map((each) => prices[each]),
  )[0];
}

export function costOf(tokens: Tokens, { input, output, cacheRead = input, cacheWrite = input }: Price): number {
  const cached = tokens.cacheReadTokens * cacheRead + tokens.cacheWriteTokens * cacheWrite;
  return (tokens.inputTokens * input + cached + tokens.outputTokens * output) / 1e6;
}
