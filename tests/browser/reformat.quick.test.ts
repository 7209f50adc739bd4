import { isReformatted } from '#agent/actions/widgets/reformat';
import { expect, test } from '@playwright/test';

test('a text that only changed its form is accepted', () => {
  const pairs = [
    ['5551234567', '(555) 123-4567'],
    ['555 123 4567', '+1 (555) 123-4567'],
    ['4242424242424242', '4242 4242 4242 4242'],
    ['1234.5', '$1,234.50'],
    ['1234.5', '1.234,50 €'],
    ['2026-03-04', '04/03/2026'],
    ['4/3/2026', '04/03/2026'],
    ['sw1a1aa', 'SW1A 1AA'],
  ];
  expect(pairs.filter(([typed, held]) => !isReformatted(typed, held))).toEqual([]);
});

test('a text that lost a character or changed its value is not accepted', () => {
  const pairs = [
    ['abcd', 'abc'],
    ['12.5', '125'],
    ['1250', '12.50'],
    ['-5', '5'],
    ['5', '-5'],
    ['007', '7'],
    ['12.34', '12.3'],
    ['Zoë', 'Zo'],
    ["O'Neil", 'ONeil'],
    ['Ann Lee', 'AnnLee'],
    ['5 kg', '5 lb'],
    ['04/03/2026', '03/04/2026'],
    ['12', ''],
    ['', 'old'],
  ];
  expect(pairs.filter(([typed, held]) => isReformatted(typed, held))).toEqual([]);
});
