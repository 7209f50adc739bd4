import { runExternalAgent } from '#harness/actors/external';
import { loadSecrets } from '#harness/stage/secrets';
import { expect, PASSWORD, secret, test } from '../stage/staging.ts';
import { memoryJournal } from '../support/journal.ts';
import { commandOf, lingeringChild } from './commands.ts';

/** Runs a command on a task with no start address, which needs no browser. */
function runCommand(command, { signal = new AbortController().signal, exitMs, ...given } = {}) {
  const [task, journal] = [{ goal: 'Test', ...given }, memoryJournal()];
  const run = { task, journal, signal, secrets: loadSecrets(task), stage: { cdpUrl: 'http://cdp.test' } };
  const claim = runExternalAgent(command, run, { exitMs });
  const of = (type) => journal.events.filter((event) => event.type === type);
  return { claim, of, log: () => [...journal.files.values()].join('') };
}

test('gets the task and its secrets, and its steps, notes and typed rows are recorded', async () => {
  const { claim, of } = runCommand(
    commandOf(`const input = await (await import('node:stream/consumers')).json(process.stdin);
      say({ type: 'step', why: 'To look.' }); say({ type: 'future' }); console.log();
      say({ type: 'note', text: process.env.GUARDS_TEST_PASSWORD });
      say({ type: 'finish', status: 'partial', reason: null, notes: ['One is odd.'], summary: [input.version, input.task.goal, input.cdpUrl].join(),
        rows: [{ id: '007', total: '1.234,50', paid: true }, { id: 8, total: 1.234, paid: 'perhaps', colour: 'red' }, {}] })`),
    { secrets: secret(), columns: { id: 'text', total: { type: 'number', decimal: ',' }, paid: 'boolean' } },
  );
  expect(await claim).toEqual({ status: 'partial', summary: '1,Test,http://cdp.test', by: 'agent' });
  expect(of('plan')).toMatchObject([{ step: 1, action: { why: 'To look.' } }]);
  expect(of('note').map(({ by, text }) => [by, text].join(': '))).toEqual([
    'agent: {{password}}',
    'code: Left out columns that the task does not have: colour.',
    'agent: One is odd.',
  ]);
  expect(of('rows')[0].rows).toMatchObject([
    { id: { value: '007', how: 'stated' }, total: { value: '1234.5' }, paid: { value: 'true' } },
    { id: { value: '8' }, total: { value: '1.234' }, paid: { invalid: expect.stringContaining('perhaps') } },
    { id: { value: null } },
  ]);
});

for (const [fault, source, summary] of [
  ['exits without an answer', 'process.exit(0)', 'exited with code 0 before its "finish" line'],
  [
    'prints rubbish',
    'console.log("Hello!"); process.exit()',
    'not JSON with a "type". Logs belong on stderr. The line: Hello!',
  ],
  [
    'floods stdout with lines',
    'setInterval(() => console.log(\'{"type":"x"}\\n\'.repeat(999)))',
    'more than 10000 lines',
  ],
  ['floods stdout with one line', 'setInterval(() => process.stdout.write("x".repeat(1e6)))', 'more than 32 MB'],
  [
    'gives an unknown status',
    'say({ type: "finish", status: "done" }); process.exit()',
    'answer is not valid. status:',
  ],
  [
    'crashes after claiming success',
    'say({ type: "finish", status: "success" }); process.exit(3)',
    'claimed success, then exited with code 3',
  ],
])
  test(`an agent that ${fault} has crashed, and its children are ended`, async () => {
    const child = await lingeringChild();
    const { claim } = runCommand(commandOf(child.source + source));
    expect(await claim).toEqual({
      status: 'failed',
      reason: 'crashed',
      by: 'code',
      summary: expect.stringContaining(summary),
    });
    await child.ended;
  });

test("the end of a crashed agent's stderr is kept, redacted", async () => {
  const source =
    'process.stderr.write("noise\\n".repeat(1e6), () => { throw new Error(process.env.GUARDS_TEST_PASSWORD); })';
  const { claim, log } = runCommand(commandOf(source), { secrets: secret() });
  expect((await claim).summary).toContain('exited with code 1');
  expect(log()).toContain('Error: {{password}}');
  expect(log()).not.toContain(PASSWORD);
  expect(log().length).toBeLessThan(2_100_000);
});

test('a hanging agent is ended with a child that left its process group', async () => {
  const [child, ending] = [await lingeringChild({ detached: true }), new AbortController()];
  const source = `process.on('SIGTERM', String); console.error('Thinking'); ${child.source}`;
  const { claim, log } = runCommand(commandOf(source), { signal: ending.signal });
  await child.started;
  ending.abort(new Error('Time is up'));
  await expect(claim).rejects.toThrow('Time is up');
  await child.ended;
  expect(log()).toBe('Thinking\n');
});

test('an agent that stays after its answer keeps the answer', async () => {
  const child = await lingeringChild();
  const { claim } = runCommand(commandOf(`${child.source} say({ type: 'finish', status: 'success' })`), { exitMs: 50 });
  expect((await claim).status).toBe('success');
  await child.ended;
});

test('a command that cannot be started is an error of the harness', async () => {
  await expect(runCommand('no-such-agent --fast').claim).rejects.toMatchObject({
    name: 'HarnessError',
    message: expect.stringContaining('Cannot start the agent "no-such-agent --fast"'),
  });
});
