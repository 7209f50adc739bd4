// Holds every use of Playwright's private reporter interface. tests/report/private-api.test.ts fails if one stops working.
import type { FullConfig, Suite, TestCase } from '@playwright/test/reporter';

/** Whether a describe block around the test has the mode `serial`. */
export function isInSerialGroup({ parent }: TestCase | Suite): boolean {
  return parent !== undefined && (Reflect.get(parent, '_parallelMode') === 'serial' || isInSerialGroup(parent));
}

export abstract class PrivateReporterApi {
  /** True under `playwright test --list`. The public interface does not say which command is running. */
  protected readonly isListing: boolean;
  /** True under `playwright merge-reports`. */
  protected readonly isMerging: boolean;

  constructor(options: object) {
    const mode = '_mode' in options ? options._mode : undefined;
    this.isListing = mode === 'list';
    this.isMerging = mode === 'merge';
  }

  /** Called first, before the tests are loaded. */
  protected abstract configure(config: FullConfig): void;
  protected abstract beginRun(suite: Suite): void;
  /** Called in a merge before each blob report is replayed. The public interface does not say which shards arrived. */
  protected abstract beginBlob(shard: FullConfig['shard']): void;

  /** Playwright calls onReportConfigure only on a "v2" reporter, which also gets its config and suite in two calls. */
  version(): 'v2' {
    return 'v2';
  }

  onConfigure(config: FullConfig): void {
    this.configure(config);
  }

  onBegin(suite: Suite): void {
    this.beginRun(suite);
  }

  onReportConfigure({ config }: { config: FullConfig }): void {
    this.beginBlob(config.shard);
  }
}
