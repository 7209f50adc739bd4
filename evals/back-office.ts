// Lets an eval's module ask the sandbox what it holds, by a route that a browsing agent cannot open.
export async function askSandbox<T>(baseURL: string | undefined, path: string): Promise<T> {
  if (!baseURL) throw new Error('This eval runs on the sandbox. Set baseURL to its address, or pass --url.');
  const response = await fetch(new URL(path, baseURL), { headers: { 'x-back-office': '1' } });
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}. Is that the sandbox?`);
  return (await response.json()) as T;
}
