// Writes the JSON Schemas for specs and playbooks into dist/. Run it after the build.
import { writeFileSync } from 'node:fs';
import { editorSchemas } from '../dist/harness/spec/editor-schema.js';

for (const [name, schema] of Object.entries(editorSchemas()))
  writeFileSync(new URL(`../dist/${name}`, import.meta.url), `${JSON.stringify(schema, null, 2)}\n`);
