// Finds the start address in a goal. What the goal asks for is left to the model's draft.

const ADDRESS = /\bhttps?:\/\/[^\s<>"“”`]+/i;
const HOST =
  /(?<![\w@./-])(?:[a-z\d-]+\.)+(?:com|org|net|gov|edu|io|dev|ai|app|co|uk|de|fr)\b(?![@-]|\.\w)(?:\/[^\s<>"“”`]*)?/i;
/** The patterns here are not linear, so only the start of a very long goal is searched. */
const READ_CHARS = 4000;

export function addressIn(goal: string): string | undefined {
  const start = goal.slice(0, READ_CHARS);
  const found = (ADDRESS.exec(start) ?? HOST.exec(start))?.[0].replace(/[.,;:!?'’]+$/, '');
  if (!found) return undefined;
  // A closing bracket belongs to the address only if it opened one.
  const address = found.includes('(') ? found : found.replace(/[).,\]]+$/, '');
  const url = ADDRESS.test(address) ? address : `https://${address}`;
  return URL.canParse(url) ? url : undefined;
}
