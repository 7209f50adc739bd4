// One run of the soak test: a user's project, the site that it reads, and what its folder holds.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { createJiti } from 'jiti';

const { cleanEnv, proofrun, root, writeProject } = await createJiti(import.meta.url).import('../support/cli.ts');

/** The site shows a wrong price in every tenth case, so the right outcome of each trial is known. */
export const rightOutcome = (id) => (id % 10 === 0 ? 'fail' : 'pass');

function projectFiles({ size, workers, disk }, url) {
  const cases = Array.from({ length: size }, (_, index) => ({ id: index + 1 }));
  const task = { goal: 'Read the price.', url: `${url}/{{id}}`, columns: { price: 'integer' } };
  const spec = { cases, task, expect: { rows: [{ price: '{{id}}' }] }, gate: { minScore: 0.5 } };
  const steps = [
    { action: 'collect', headers: { price: 'Price' } },
    { action: 'finish', status: 'success' },
  ];
  const config = {
    workers,
    fullyParallel: true,
    outputDir: join(disk, 'test-results'),
    reporter: 'proofrun/reporter',
    build: { external: ['**/dist/**'] },
    use: { proofrun: { screenshots: false } },
  };
  return {
    'playwright.config.ts': `export default ${JSON.stringify(config)};`,
    'evals/price.eval.yaml': JSON.stringify(spec),
    'evals/price.playbook.yaml': JSON.stringify({ version: 1, source: 'scripted', steps }),
  };
}

export class Run {
  /** The cases that the site has been asked for. */
  visited = new Set();
  /** For each case whose saved trial was damaged, the name of the file. */
  damaged = new Map();
  /** For each case that has had a result, when that trial started. */
  results = new Map();

  constructor({ size, disk, project }) {
    Object.assign(this, { size, disk, project, dir: join(disk, 'reports', 'runs', 'soak') });
    this.env = { PROOFRUN_RUN: 'soak', PROOFRUN_REPORTS: join(disk, 'reports') };
  }

  async open(workers) {
    this.site = createServer(({ url }, response) => {
      const id = Number(url.slice(1));
      if (id) this.visited.add(id);
      const price = rightOutcome(id) === 'pass' ? id : 0;
      response.setHeader('content-type', 'text/html');
      response.end(`<table><tr><th>Item<th>Price<tr><td>Tea<td>${price}</table>`);
    });
    await once(this.site.listen(0, '127.0.0.1'), 'listening');
    const url = `http://127.0.0.1:${this.site.address().port}`;
    writeProject(this.project, projectFiles({ size: this.size, disk: this.disk, workers }, url));
  }

  /** Starts or resumes the run. The runner's `ended` gives its exit code and its output. */
  start() {
    const cli = join(root, 'node_modules/@playwright/test/cli.js');
    const runner = spawn(process.execPath, [cli, 'test'], { cwd: this.project, env: cleanEnv(this.env) });
    let output = '';
    for (const stream of [runner.stdout, runner.stderr]) stream.on('data', (chunk) => (output += chunk));
    runner.ended = once(runner, 'close').then(([code]) => ({ code, output }));
    return runner;
  }

  stats() {
    return proofrun(['stats', 'soak', '--json'], { cwd: this.project, env: this.env });
  }

  /** Reads the records without Proofrun, and leaves out those that are not JSON. */
  records() {
    return (existsSync(this.dir) ? readdirSync(this.dir) : []).flatMap((folder) => {
      try {
        return JSON.parse(readFileSync(join(this.dir, folder, 'record.json'), 'utf8'));
      } catch {
        return [];
      }
    });
  }
}
