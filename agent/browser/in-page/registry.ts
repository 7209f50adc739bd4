// Gives elements ids, so that Node can refer to them. An id stays valid for as long as the document does.

const ids = new WeakMap<Element, number>();
const elements: WeakRef<Element>[] = [];

export const documentId = `${performance.timeOrigin}/${Math.random()}`;

export function idOf(element: Element): number {
  let id = ids.get(element);
  if (id === undefined) ids.set(element, (id = elements.push(new WeakRef(element))));
  return id;
}

export interface Ref {
  document: string;
  id: number;
}

export function resolveRef({ document, id }: Ref): HTMLElement | undefined {
  const element = document === documentId ? elements[id - 1]?.deref() : undefined;
  return element?.isConnected ? (element as HTMLElement) : undefined;
}
