// Fills a new Gitea, through its API, with sample accounts and a private repository of reviewed pull requests.
import { setTimeout as sleep } from 'node:timers/promises';

const TEAM = ['sample-ash', 'sample-birch', 'sample-cedar', 'sample-elm', 'sample-fir'];
const REPO = '/repos/acme/payments';
const CHANGES = [
  'Add refunds',
  'Round half to even',
  'Log declined cards',
  'Retry webhooks',
  'Validate IBANs',
  'Mask card numbers',
  'Export payouts',
  'Try a new queue',
  'Rotate signing keys',
  'Support yen',
  'Limit batch size',
  'Archive old disputes',
  'Add idempotency keys',
  'Draft instalments',
];
// The decoys: one is closed without merging, and the newest stays open.
const [CLOSED, OPEN] = [7, 13];
const MERGE_SECONDS = 60;

function client({ url, token }) {
  return async (method, path, body, as) => {
    const response = await fetch(`${url}/api/v1${path}`, {
      method,
      headers: { authorization: `token ${token}`, 'content-type': 'application/json', ...(as && { sudo: as }) },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(60_000),
    });
    const text = await response.text();
    if (response.ok) return text && JSON.parse(text);
    throw Object.assign(new Error(`Gitea answered ${method} ${path} with ${response.status}: ${text}`), {
      status: response.status,
    });
  };
}

// Gitea answers 405 until it has checked, in the background, that the branch merges.
async function merge(api, number, merger, deadline = Date.now() + MERGE_SECONDS * 1000) {
  try {
    await api('POST', `${REPO}/pulls/${number}/merge`, { Do: 'merge' }, merger);
  } catch (error) {
    if (error.status !== 405 || Date.now() > deadline) throw error;
    await sleep(250);
    await merge(api, number, merger, deadline);
  }
}

async function addPull(api, title, index) {
  const [author, reviewer, merger] = [0, 1 + (index % 2), 3 + (index % 3)].map(
    (step) => TEAM[(index + step) % TEAM.length],
  );
  const head = `change-${index}`;
  const file = { new_branch: head, message: title, content: btoa(`${title}\n`) };
  await api('POST', `${REPO}/contents/${head}.txt`, file, author);
  const { number } = await api('POST', `${REPO}/pulls`, { base: 'main', head, title, body: 'Sample data.' }, author);
  if (index === OPEN) return;
  if (index === CLOSED) return api('PATCH', `${REPO}/pulls/${number}`, { state: 'closed' }, author);
  await api('POST', `${REPO}/pulls/${number}/reviews`, { event: 'APPROVED', body: 'Looks right.' }, reviewer);
  await merge(api, number, merger);
}

/** The account `auditor` can read the repository, and signs in with `password`. */
export async function seed(gitea, password) {
  const api = client(gitea);
  await api('POST', '/orgs', { username: 'acme' });
  await api('POST', '/orgs/acme/repos', { name: 'payments', private: true, auto_init: true, default_branch: 'main' });
  for (const username of ['auditor', ...TEAM]) {
    await api('POST', '/admin/users', {
      username,
      email: `${username}@example.test`,
      password,
      must_change_password: false,
    });
    await api('PUT', `${REPO}/collaborators/${username}`, { permission: username === 'auditor' ? 'read' : 'write' });
  }
  for (const [index, title] of CHANGES.entries()) await addPull(api, title, index);
}
