// Checks that there is a screenshot of each company's home page and of each post that the agent named.
import type { CheckContext } from 'proofrun';
import { checkScreenshots } from '../saved-evidence.ts';

const HOMES = ['/companies/fernhill-robotics', '/companies/saltgrass-energy', '/companies/mapleloom'];

export function check({ record }: CheckContext) {
  const posts = record.rows.flatMap(({ url }) => (url && URL.canParse(url) ? [new URL(url).pathname] : []));
  return [
    checkScreenshots(record, 'screenshots of home pages', HOMES),
    checkScreenshots(record, 'screenshots of posts', posts),
  ];
}
