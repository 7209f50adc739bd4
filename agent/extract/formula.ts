// Evaluates formulas over a row's cells in exact decimals. A formula is parsed into a tree, and never run as code.
import Big from 'big.js';
import jsep from 'jsep';
import type { Amount } from '../values/index.ts';

export type Operand = Amount | string | boolean;

/** An empty cell is null, and it makes the whole result null. */
type Evaluate = (lookUp: (name: string) => Operand | null) => Operand | null;

export type Formula = ReturnType<typeof parseFormula>;

export class FormulaError extends Error {}

const MAX_LENGTH = 1000;

function expectAmount(operand: Operand | undefined): Amount {
  if (typeof operand === 'object') return operand;
  throw new FormulaError(`${JSON.stringify(operand)} is not a number`);
}

function expectBoolean(operand: Operand | undefined): boolean {
  if (typeof operand === 'boolean') return operand;
  throw new FormulaError('a condition must be a comparison, such as a > 0');
}

function sharedCurrency(amounts: Amount[]): string | undefined {
  const currencies = [...new Set(amounts.flatMap(({ currency }) => currency ?? []))];
  if (currencies.length > 1) throw new FormulaError(`it combines ${currencies.join(' and ')}`);
  return currencies[0];
}

/** A figure with words that could not be read as a number, such as "900 kg". ISO dates and times do not match. */
const MEASURE = /^\P{L}?\d[\d.,]* ?\p{L}/u;

function compare(a: Operand, b: Operand, orders = true): number {
  if (typeof a === 'object' && typeof b === 'object') {
    sharedCurrency([a, b]);
    return a.number.cmp(b.number);
  }
  const [left = '', right = ''] = [a, b].map((each) =>
    typeof each === 'object' ? each.number.toFixed() : String(each).toLowerCase(),
  );
  if (left === right) return 0;
  // As text, "900 kg" would come after "1,200 kg", and would differ from 900.
  const measure = [a, b].find((each) => typeof each === 'string' && MEASURE.test(each));
  if (typeof measure === 'string' && (orders || typeof a !== typeof b))
    throw new FormulaError(
      `${JSON.stringify(measure)} is not a plain number: give its column a number type and a unit`,
    );
  return left < right ? -1 : 1;
}

function arithmetic(method: 'plus' | 'minus' | 'times' | 'div' | 'mod'): (a: Operand, b: Operand) => Amount {
  return (left, right) => {
    const a = expectAmount(left);
    const b = expectAmount(right);
    if ((method === 'div' || method === 'mod') && b.number.eq(0)) throw new FormulaError('it divides by zero');
    const currency = sharedCurrency([a, b]);
    return { number: a.number[method](b.number), currency: method === 'div' && b.currency ? undefined : currency };
  };
}

const OPERATORS = new Map<string, (a: Operand, b: Operand) => Operand>([
  ['+', arithmetic('plus')],
  ['-', arithmetic('minus')],
  ['*', arithmetic('times')],
  ['/', arithmetic('div')],
  ['%', arithmetic('mod')],
  ['==', (a, b) => compare(a, b, false) === 0],
  ['!=', (a, b) => compare(a, b, false) !== 0],
  ['<', (a, b) => compare(a, b) < 0],
  ['<=', (a, b) => compare(a, b) <= 0],
  ['>', (a, b) => compare(a, b) > 0],
  ['>=', (a, b) => compare(a, b) >= 0],
  ['&&', (a, b) => expectBoolean(a) && expectBoolean(b)],
  ['||', (a, b) => expectBoolean(a) || expectBoolean(b)],
]);

const UNARY = new Map<string, (a: Operand) => Operand>([
  ['-', (a) => ({ ...expectAmount(a), number: expectAmount(a).number.neg() })],
  ['+', expectAmount],
  ['!', (a) => !expectBoolean(a)],
]);

function round(x: Big, places = new Big(0)): Big {
  if (!places.eq(places.round()) || places.abs().gt(20))
    throw new FormulaError('round takes a whole number of places, up to 20');
  return x.round(places.toNumber(), Big.roundHalfUp);
}

/** The number beside each function is the most arguments that it takes. */
const FUNCTIONS = new Map<string, [number, (x: Big, ...rest: Big[]) => Big]>([
  ['round', [2, round]],
  ['floor', [1, (x) => x.round(0, x.lt(0) ? Big.roundUp : Big.roundDown)]],
  ['ceil', [1, (x) => x.round(0, x.lt(0) ? Big.roundDown : Big.roundUp)]],
  ['abs', [1, (x) => x.abs()]],
  ['min', [Infinity, (...all) => all.reduce((a, b) => (b.lt(a) ? b : a))]],
  ['max', [Infinity, (...all) => all.reduce((a, b) => (b.gt(a) ? b : a))]],
]);

function applyUnlessEmpty(parts: Evaluate[], apply: (first: Operand, ...rest: Operand[]) => Operand): Evaluate {
  return (lookUp) => {
    const [first, ...rest] = parts.map((part) => part(lookUp));
    const given = rest.filter((operand) => operand !== null);
    return first === null || first === undefined || given.length < rest.length ? null : apply(first, ...given);
  };
}

function compileCall({ callee, arguments: given }: jsep.CallExpression, names: string[]): Evaluate {
  const name = callee.type === 'Identifier' ? (callee as jsep.Identifier).name : '';
  const column = given[0]?.value;
  if (name === 'col' && typeof column === 'string') return compile({ type: 'Identifier', name: column }, names);
  const [most, apply] = FUNCTIONS.get(name) ?? [];
  if (!most || !apply)
    throw new FormulaError(`the only functions are ${[...FUNCTIONS.keys()].join(', ')} and col("name")`);
  if (given.length === 0 || given.length > most)
    throw new FormulaError(`${name} cannot take ${given.length} arguments`);
  return applyUnlessEmpty(
    given.map((each) => compile(each, names)),
    (first, ...rest) => {
      const x = expectAmount(first);
      const others = rest.map(expectAmount);
      const number = apply(x.number, ...others.map((other) => other.number));
      return { number, currency: sharedCurrency([x, ...others]) };
    },
  );
}

function compile(expression: jsep.Expression, names: string[]): Evaluate {
  const node = expression as jsep.CoreExpression;
  switch (node.type) {
    case 'Identifier':
      names.push(node.name);
      return (lookUp) => lookUp(node.name);
    case 'Literal': {
      const { value, raw } = node;
      if (typeof value === 'number' && (!Number.isFinite(value) || /e[+-]?\d{3}/i.test(raw)))
        throw new FormulaError(`${raw} is out of range`);
      if (value instanceof RegExp) return () => null;
      const operand = typeof value === 'number' ? { number: new Big(raw) } : value;
      return () => operand;
    }
    case 'UnaryExpression':
    case 'BinaryExpression': {
      const unary = node.type === 'UnaryExpression';
      const apply = (unary ? UNARY : OPERATORS).get(node.operator.replace(/^(.=)=$/, '$1'));
      if (!apply) throw new FormulaError(`there is no operator ${node.operator}`);
      const operands = unary ? [node.argument] : [node.left, node.right];
      const parts = operands.map((operand) => compile(operand, names));
      return applyUnlessEmpty(parts, apply);
    }
    case 'ConditionalExpression': {
      const test = compile(node.test, names);
      const ifTrue = compile(node.consequent, names);
      const ifFalse = compile(node.alternate, names);
      return (lookUp) => {
        const condition = test(lookUp);
        if (condition === null) return null;
        return expectBoolean(condition) ? ifTrue(lookUp) : ifFalse(lookUp);
      };
    }
    case 'CallExpression':
      return compileCall(node, names);
    default:
      throw new FormulaError(
        'it is not one expression of columns, numbers and operators. Write a name with spaces as col("a name")',
      );
  }
}

/** Throws if the text is not a valid formula. `names` lists the columns that the formula reads. */
export function parseFormula(text: string) {
  if (text.length > MAX_LENGTH) throw new FormulaError(`it is longer than ${MAX_LENGTH} characters`);
  const names: string[] = [];
  return { names, evaluate: compile(jsep(text.replace(/^\s*=(?!=)/, '')), names) };
}
