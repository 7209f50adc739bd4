// Numbers as they are said in verdicts and reports.

/** Never rounds a miss up to 100%, or a pass down to 0%. */
export function percent(share: number): string {
  const tenths = share > 0 && share < 1 ? Math.min(999, Math.max(1, Math.round(share * 1000))) : share * 1000;
  return `${tenths / 10}%`;
}
