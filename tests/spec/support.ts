// Writes files for the loaders to read, in the test's own folder.
import { join } from 'node:path';
import { test } from '@playwright/test';
import { writeFiles } from '../support/cli.ts';

export function saved(name, contents) {
  return join(writeFiles(test.info().outputPath(), { [name]: contents }), name);
}
