// Puts one trial under its condition: a middleware for the chain, and a script for each page.
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { BrowserContext, Page } from 'playwright';
import type { Task } from '../../../agent/contract/task.ts';
import { nameOf, type BuiltIn, type Condition } from '../../spec/conditions.ts';
import { forEveryPage, type Cleanup } from '../cleanup.ts';
import type { Middleware } from '../middleware.ts';
import { isWeb } from '../origins.ts';
import type { StageLog } from '../recorders/log.ts';
import { injection, popup, restyle } from './changes.ts';
import { Chance, type Effects, type Setting } from './condition.ts';
import { flaky, ownRule, slow } from './faults.ts';

const CONDITIONS: Record<BuiltIn, (setting: Setting) => Effects> = { slow, flaky, popup, restyle, injection };
/** The size to grow from, for a window whose size Playwright does not control. */
const USUAL_WINDOW = { width: 1280, height: 720 };

export interface SeededCondition {
  condition: Condition;
  seed: string;
}

interface ConditionOptions {
  task: Task;
  signal: AbortSignal;
  log: StageLog;
  cleanup: Cleanup;
}

/** It does nothing until `start`, so that a module's `prepare` meets the site as it is. */
export class ActiveCondition {
  readonly middleware?: Middleware;
  private readonly effects: Effects;
  private readonly report: Setting['report'];
  private readonly cleanup: Cleanup;
  private isStarted = false;

  constructor({ condition, seed }: SeededCondition, { task, signal, log, cleanup }: ConditionOptions) {
    this.cleanup = cleanup;
    this.report = (deed, unsent) => log.condition({ name: nameOf(condition), ...deed }, unsent);
    const setting = { task, signal, chance: new Chance(seed), report: this.report };
    this.effects = typeof condition === 'string' ? CONDITIONS[condition](setting) : ownRule(condition, setting);
    const { middleware } = this.effects;
    if (!middleware) return;
    this.middleware = (request, next) => {
      const applies = this.isStarted && request.type !== 'socket' && isWeb(request.url);
      return applies ? middleware(request, next) : next();
    };
  }

  /** Call it again for the new context if the browser has died. */
  async start(context: BrowserContext): Promise<void> {
    this.isStarted = true;
    await this.resizeWindows(context);
    await this.changePages(context);
  }

  private async resizeWindows(context: BrowserContext): Promise<void> {
    const { windowScale } = this.effects;
    if (windowScale === undefined) return;
    const { width, height } = context.pages()[0]?.viewportSize() ?? USUAL_WINDOW;
    const size = { width: Math.round(width * windowScale), height: Math.round(height * windowScale) };
    const resizes: Promise<void>[] = [];
    // A new tab may close again before it is resized.
    const add = (page: Page) => resizes.push(page.setViewportSize(size).catch(() => undefined));
    forEveryPage(context, this.cleanup, { add, remove: () => undefined });
    await Promise.all(resizes);
  }

  /** No response is rewritten. The script comes from the browser, so a Content-Security-Policy does not stop it. */
  private async changePages(context: BrowserContext): Promise<void> {
    const { change, describe } = this.effects;
    if (!change || !describe) return;
    const binding = `__proofrun${randomUUID().slice(0, 8)}`;
    const bundle = readFileSync(new URL('./in-page/change.bundle.js', import.meta.url), 'utf8');
    const script = `((BINDING, CHANGE) => { ${bundle} })(${JSON.stringify(binding)}, ${JSON.stringify(change)})`;
    const added = [
      await context.exposeFunction(binding, (url: string, what: string) => this.report(describe(url, what))),
      await context.addInitScript(script),
    ];
    this.cleanup.add(() => Promise.all(added.map((each) => each.dispose())));
    // A frame that is on its way to another page fails here, and then gets the script with that page.
    const frames = context.pages().flatMap((page) => page.frames().filter((frame) => isWeb(frame.url())));
    await Promise.allSettled(frames.map((frame) => frame.evaluate(script)));
  }
}
