// A script that prints, as JSON, the cases of the spec that it is given, whose `cases` is a workbook.
import { dirname } from 'node:path';
import { HarnessError, errorMessage } from '../../agent/contract/errors.ts';
import { loadSpec } from '../spec/load.ts';
import { fileGrid } from '../truth/load.ts';
import { casesFile, rowsFromGrid, wantedHeaders, type CaseRow } from './rows-grid.ts';

async function readRows(file: string): Promise<CaseRow[]> {
  const spec = loadSpec(file);
  const source = casesFile(spec);
  if (!source) throw new HarnessError(`${file} changed while it was being read.`);
  return rowsFromGrid(spec, await fileGrid(source, dirname(file), wantedHeaders(spec), 'cases'));
}

void readRows(process.argv[2] ?? '')
  .then(
    (rows) => ({ rows }),
    (error: unknown) => ({ error: errorMessage(error) }),
  )
  .then((result) => process.stdout.write(JSON.stringify(result)));
