// Ground truth for the live front page, from Hacker News's official API as the trial ends. HN_API names a stand-in.
interface Item {
  id: number;
  type: string;
  title: string;
  url?: string;
  score?: number;
  dead?: boolean;
  deleted?: boolean;
}

const WANTED = 5;
const SPARE = 5;

async function get<T>(path: string): Promise<T> {
  const url = `${process.env.HN_API ?? 'https://hacker-news.firebaseio.com'}/v0/${path}.json`;
  const response = await fetch(url, { signal: AbortSignal.timeout(15_000) });
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return (await response.json()) as T;
}

export async function rows() {
  const ids = await get<number[]>('topstories');
  const items = await Promise.all(ids.slice(0, WANTED + SPARE).map((id) => get<Item | null>(`item/${id}`)));
  const shown = items.filter((item): item is Item => item !== null && !item.dead && !item.deleted);
  if (shown.length < WANTED) throw new Error(`the API gave only ${shown.length} stories`);
  return shown.slice(0, WANTED).map(({ id, type, title, url, score }) => ({
    title,
    url: url || `item?id=${id}`,
    // The API gives a job post a score, which the page does not show.
    points: type === 'job' ? null : String(score),
  }));
}
