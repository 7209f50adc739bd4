// Reads the values of the scripts' options.
import { InvalidArgumentError } from 'commander';

export function wholeNumber(text) {
  if (!/^[1-9]\d{0,4}$/.test(text)) throw new InvalidArgumentError('Give a whole number from 1 to 99999.');
  return Number(text);
}
