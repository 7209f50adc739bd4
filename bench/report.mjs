// The results as Markdown, with the versions and the hardware that they hold for.
import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { arch, availableParallelism, cpus, totalmem, type } from 'node:os';
import { basename } from 'node:path';
import { launchOptions } from '#harness/stage/process/chromium';
import { mcpVersion } from './mcp.mjs';

const versionOf = (name) => createRequire(import.meta.url)(`${name}/package.json`).version;

export function setting(browser, load) {
  const commit = spawnSync('git', ['describe', '--always', '--dirty'], { encoding: 'utf8' }).stdout?.trim();
  return {
    date: new Date().toISOString().slice(0, 10),
    seconds: Math.round(process.uptime()),
    versions: {
      Proofrun: `${versionOf('proofrun')}${commit ? ` (${commit})` : ''}`,
      Node: process.versions.node,
      Playwright: versionOf('playwright'),
      [basename(launchOptions().executablePath ?? 'Chromium')]: browser.version(),
      'Playwright MCP': mcpVersion(),
    },
    hardware: {
      cpu: cpus()[0]?.model.trim(),
      cores: availableParallelism(),
      gigabytes: Math.round(totalmem() / 2 ** 30),
      system: `${type()} ${arch()}`,
      load,
    },
  };
}

const number = (value, digits) => value.toLocaleString('en-US', { maximumFractionDigits: digits });
const amount = ({ value, unit }) => `${number(value, value < 10 ? 1 : 0)} ${unit}`;

function cellsOf({ work, ours, peer, ratio, atMost, faster, under, met, skipped, error }) {
  if (skipped || error) return [work, '', '', '', '', error ? '**failed**' : `skipped: ${skipped}`];
  const verdict = met === undefined ? '' : met ? 'met' : '**missed**';
  if (!peer) return [work, amount(ours), '', '', under === 1 ? 'none' : `under ${under} ${ours.unit}`, verdict];
  const target = faster ? `${faster}x faster` : atMost ? `at most ${atMost}x` : '';
  const times = `${ratio.toFixed(ratio < 10 ? 2 : 1)}x${faster ? ' faster' : ''}`;
  return [work, amount(ours), `${peer.name}: ${amount(peer)}`, times, target, verdict];
}

export function markdown({ date, seconds, versions, hardware, rows }) {
  const table = [['Work', 'Proofrun', 'Beside', 'Ratio', 'Target', 'Result'], ...rows.map(cellsOf)];
  const widths = table[0].map((_, at) => Math.max(...table.map((cells) => cells[at].length)));
  const line = (cells) => `| ${cells.map((cell, at) => cell.padEnd(widths[at])).join(' | ')} |`;
  const [head, ...body] = table.map(line);
  const { cpu, cores, gigabytes, system, load } = hardware;
  const judged = rows.filter(({ met }) => met !== undefined);
  const named = Object.entries(versions).flatMap(([name, version]) => (version ? `${name} ${version}` : []));
  return [
    `${judged.filter(({ met }) => met).length} of ${judged.length} targets are met. Measured on ${date}, in ${seconds} s.`,
    '',
    `- Versions: ${named.join(', ')}.`,
    `- Hardware: ${cores} cores of ${cpu}, ${gigabytes} GB, ${system}. The load average at the start was ${load.toFixed(1)}.`,
    '',
    head,
    line(widths.map((width) => '-'.repeat(width))),
    ...body,
  ].join('\n');
}
