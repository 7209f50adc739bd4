// Ground truth for the audit, from Gitea's API, and a check that each pull request has its own screenshot.
import type { CheckContext, ModuleContext } from 'proofrun';
import { checkScreenshots } from '../saved-evidence.ts';

interface Pull {
  number: number;
  user: { login: string };
  merged_at: string | null;
  merged_by: { login: string } | null;
}

interface Review {
  state: string;
  user: { login: string };
}

async function get<T>(baseURL: string | undefined, path: string): Promise<T> {
  const headers = { authorization: `token ${process.env.GITEA_TOKEN}` };
  const response = await fetch(new URL(`/api/v1/repos/acme/payments/${path}`, baseURL), { headers });
  if (!response.ok)
    throw new Error(`${response.url} answered ${response.status}. Run this eval with npm run test:app.`);
  return (await response.json()) as T;
}

async function lastMerged(baseURL: string | undefined): Promise<Pull[]> {
  const pulls = await get<Pull[]>(baseURL, 'pulls?state=closed&limit=50');
  const time = ({ merged_at }: Pull): number => Date.parse(merged_at ?? '');
  return pulls
    .filter(({ merged_at }) => merged_at)
    .sort((a, b) => time(b) - time(a) || b.number - a.number)
    .slice(0, 10);
}

export async function rows({ baseURL }: ModuleContext) {
  const audit = async ({ number }: Pull) => {
    // The list leaves out who merged.
    const { user, merged_by } = await get<Pull>(baseURL, `pulls/${number}`);
    const reviews = await get<Review[]>(baseURL, `pulls/${number}/reviews`);
    const reviewer = reviews.find(({ state }) => state === 'APPROVED')?.user.login;
    return { number: String(number), author: user.login, reviewer, merged_by: merged_by?.login };
  };
  return Promise.all((await lastMerged(baseURL)).map(audit));
}

export async function check({ baseURL, record }: CheckContext) {
  const paths = (await lastMerged(baseURL)).map(({ number }) => `/acme/payments/pulls/${number}`);
  return checkScreenshots(record, 'screenshots of pull requests', paths);
}
