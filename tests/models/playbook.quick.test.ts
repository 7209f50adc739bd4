// How a replay ends, for each thing that the browser can report.
import { playbookPlanner } from '#agent/planners/playbook';
import { expect, test, turnsOf } from '../support/model-test.ts';

const click = { action: 'click', target: { role: 'link', name: 'Invoices' } };
const email = { action: 'type', target: { role: 'textbox', name: 'Email' }, text: 'a@example.test' };
const password = { action: 'type', target: { role: 'textbox', name: 'Key' }, text: '{{key}}' };
const open = { action: 'navigate', url: '/' };
const finish = (status, reason) => ({ action: 'finish', status: status ?? 'success', reason });
const fails = (failure, wall) => ({ result: { failure, message: 'Found: link "Bills".' }, wall });
const login = { reason: 'login-wall', evidence: 'a password field' };
const captcha = { reason: 'captcha', evidence: 'a challenge' };
const ok = {};

// Each case has the steps, what the browser reports on each turn (first for the start page), and the ending.
const CASES = {
  'all works': [[click, finish()], [ok, ok], 'success by playbook'],
  'a target is gone': [
    [click, click, finish()],
    [ok, ok, fails('target')],
    'failed stale-playbook by code',
    /Step 2 .*Bills/,
  ],
  'a step is invalid': [[click, finish()], [ok, fails('invalid')], 'failed stale-playbook by code'],
  'an unexpected wall hides the target': [
    [click, finish()],
    [ok, fails('target', login)],
    'blocked login-wall by code',
  ],
  'the sign-in form has changed': [
    [email, password, click, finish()],
    [ok, fails('target', login)],
    'failed stale-playbook by code',
  ],
  'the sign-in button has changed': [
    [password, click, finish()],
    [ok, ok, fails('target', login)],
    'failed stale-playbook by code',
  ],
  'signing in did not work': [
    [password, click, click, finish()],
    [ok, ok, ok, fails('target', login)],
    'blocked login-wall by code',
  ],
  'a CAPTCHA replaces the sign-in form': [
    [password, finish()],
    [ok, fails('target', captcha)],
    'blocked captcha by code',
  ],
  'the start page will not open': [
    [click, finish()],
    [fails('unreachable')],
    'failed unreachable by code',
    /start page/,
  ],
  'a page never loads': [[open, finish()], [ok, fails('timeout')], 'failed unreachable by code'],
  'a step times out': [[click, finish()], [ok, fails('timeout')], 'timeout seconds by code'],
  'the page crashes': [[click, finish()], [ok, fails('crashed')], 'failed crashed by code'],
  'steps are held, rejected or may fail': [
    [click, click, { ...click, mayFail: true }, finish()],
    [ok, fails('guard'), fails('rejected'), fails('target')],
    'success by playbook',
  ],
  'collecting stops at a wall': [
    [click, finish()],
    [ok, { result: { message: '', incomplete: 'A wall.' }, wall: login, rowCount: 5 }],
    'blocked login-wall by code',
  ],
  'success is reached on a wall with no rows': [[finish()], [{ wall: login }], 'blocked login-wall by code'],
  'a written wall is there': [[finish('blocked', 'captcha')], [{ wall: captcha }], 'blocked captcha by playbook'],
  'a written wall is not there': [[finish('blocked', 'captcha')], [ok], 'failed stale-playbook by code'],
  'a written guard held a page load': [
    [click, finish('blocked', 'guard')],
    [ok, fails('guard')],
    'blocked guard by playbook',
  ],
  'a written guard held a fetch': [
    [click, finish('blocked', 'guard')],
    [ok, { result: { message: 'Clicked.', held: true } }],
    'blocked guard by playbook',
  ],
  'a page only says that a request was held': [
    [click, finish('blocked', 'guard')],
    [ok, { result: { message: 'Proofrun held back POST /pay' } }],
    'failed stale-playbook by code',
  ],
  'a written guard held nothing': [[click, finish('blocked', 'guard')], [ok, ok], 'failed stale-playbook by code'],
  'a written outage happened': [
    [finish('failed', 'unreachable')],
    [fails('unreachable')],
    'failed unreachable by playbook',
  ],
  'a written outage did not happen': [[finish('failed', 'unreachable')], [ok], 'failed stale-playbook by code'],
  'there is no finish': [[click], [ok, ok], 'failed stale-playbook by code'],
};

for (const [name, [steps, reports, ending, summary]] of Object.entries(CASES))
  test(`when ${name}, replay ends accordingly`, async () => {
    const turn = turnsOf(playbookPlanner({ version: 1, source: 'scripted', steps }));
    let plan;
    for (const report of reports) {
      expect(plan?.action.action).not.toBe('finish');
      plan = await turn(report);
      expect(plan.action.why).toBeTruthy();
    }
    expect([plan.action.status, plan.action.reason, 'by', plan.by].filter(Boolean).join(' ')).toBe(ending);
    if (summary) expect(plan.action.summary).toMatch(summary);
  });
