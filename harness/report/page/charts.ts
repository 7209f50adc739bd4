// Draws an eval's charts: the pass^k curve, the interval around its pass rate, and its rate over runs.
import type { EvalSummary } from '../../stats/summary.ts';
import { percent } from '../../stats/estimate.ts';
import { h, Markup } from '../html.ts';
import { intervalText, passedText } from '../format.ts';
import type { Rate } from './history.ts';

const MAX_K = 20;
// An image cannot read the page's theme, so these colours suit both light and dark.
const GREY = '#858e9f';
const BLUE = '#6f7cff';
const GREEN = '#2fae6c';

export function curveHtml({ passHatK, passAtK }: EvalSummary): Markup {
  const last = Math.min(passHatK.length, MAX_K);
  const x = (at: number): number => 44 + (at * 364) / Math.max(1, last - 1);
  const y = (share: number): number => Math.round(160 - share * 128);
  const line = (shares: number[], colour: string, name: string, left: number): Markup => {
    const points = shares.slice(0, last).map((share, at) => [x(at), y(share)]);
    return h`<polyline points="${points.join(' ')}" fill="none" stroke="${colour}" stroke-width="2"/>
      ${points.map(([cx, cy]) => h`<circle cx="${cx}" cy="${cy}" r="3.5" fill="${colour}"/>`)}
      <circle cx="${left}" cy="10" r="4" fill="${colour}"/><text x="${left + 9}" y="14">${name}</text>`;
  };
  const levels = [0, 0.25, 0.5, 0.75, 1].map(
    (share) =>
      h`<path d="M44 ${y(share)}H408" stroke="${GREY}" opacity=".25"/><text x="36" y="${y(share) + 4}" text-anchor="end">${percent(share)}</text>`,
  );
  const ticks = Array.from(
    { length: last },
    (_, at) => h`<text x="${x(at)}" y="178" text-anchor="middle">${at === 0 && 'k='}${at + 1}</text>`,
  );
  const svg = h`<svg xmlns="http://www.w3.org/2000/svg" width="420" height="184" viewBox="0 0 420 184" font-family="system-ui,sans-serif" font-size="11" fill="${GREY}">
    ${levels}${ticks}${line(passAtK, GREEN, 'pass@k: any of k passes', 220)}${line(passHatK, BLUE, 'pass^k: all k pass', 48)}</svg>`;
  const alt = passHatK.slice(0, last).map((share, at) => `pass^${at + 1} ${percent(share)}`);
  const data = new Markup(Buffer.from(svg.text).toString('base64'));
  return h`<img width="420" height="184" alt="${alt.join(', ')}" src="data:image/svg+xml;base64,${data}">`;
}

export function intervalTrack({ interval: [low, high], gate, passRate }: EvalSummary): Markup {
  const bar = gate.minPassRate;
  return h`<div class="track">
      <span class="range" style="left:${low * 100}%;width:${(high - low) * 100}%"></span>
      ${bar !== undefined && h`<span class="bar" style="left:${bar * 100}%"></span>`}
      <span class="point" style="left:clamp(7px,${(passRate ?? 0) * 100}%,100% - 7px)"></span>
    </div>`;
}

export function intervalHtml(each: EvalSummary, name: string): Markup {
  return h`<div class="ends"><b>${name}</b><span class="short">${passedText(each)}, ${intervalText(each)}</span></div>
    ${intervalTrack(each)}`;
}

/** One bar for each run, with the latest on the right. */
export function historyChart(rates: Rate[]): Markup {
  const bars = rates.map(
    ({ run, passed, trials }) =>
      h`<span title="${run}: ${passed}/${trials}"><i style="height:${(passed / Math.max(1, trials)) * 100}%"></i></span>`,
  );
  const label = rates.map(({ passed, trials }) => `${passed}/${trials}`).join(', ');
  return h`<div class="runs" role="img" aria-label="Passed, by run: ${label}">${bars}</div>`;
}
