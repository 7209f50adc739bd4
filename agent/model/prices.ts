// Looks up what a model's tokens cost. An unlisted model has no price, even if a similar model has one.
import { readFileSync } from 'node:fs';
import { Type, type Static } from '@sinclair/typebox';
import { HarnessError, errorMessage } from '../contract/errors.ts';
import { closed, mapOf, optional } from '../contract/schema.ts';
import { validate } from '../contract/validate.ts';
import type { Tokens } from './provider.ts';

const rate = Type.Number({ minimum: 0 });
/** Rates are in US dollars per million tokens. */
const PriceSchema = closed({ input: rate, output: rate, cacheRead: optional(rate), cacheWrite: optional(rate) });
const PricesSchema = mapOf(PriceSchema);
export type Price = Static<typeof PriceSchema>;
type Prices = Static<typeof PricesSchema>;

function userPrices(): Prices {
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
    throw fail(errorMessage(error));
  }
  const result = validate<Prices>(PricesSchema, parsed);
  if ('value' in result) return result.value;
  const problems = result.problems.map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': '));
  throw fail(problems.join('; '));
}

export function findPrice({ name, id }: { name: string; id: string }): Price | undefined {
  const listed = JSON.parse(readFileSync(new URL('./prices.json', import.meta.url), 'utf8')) as Prices;
  const undatedId = id.replace(/-\d{4}-?\d\d-?\d\d$/, '');
  for (const prices of [userPrices(), listed]) {
    const key = [name, id, undatedId].find((each) => Object.hasOwn(prices, each));
    if (key) return prices[key];
  }
  return undefined;
}

export function costInUsd(tokens: Tokens, { input, output, cacheRead = input, cacheWrite = input }: Price): number {
  const cached = tokens.cacheReadTokens * cacheRead + tokens.cacheWriteTokens * cacheWrite;
  return (tokens.inputTokens * input + cached + tokens.outputTokens * output) / 1e6;
}
