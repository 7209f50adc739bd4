// Runs the sandbox until it is stopped. Playwright's config reads the address from the line printed here.
import { startSandbox } from './server.ts';

void startSandbox().then(({ url }) => console.log(`Sandbox at ${url}`));
