// Keeps the closed shadow roots, whose content a person sees like any other. The page's own scripts still cannot reach them.
import { intercept } from '../activity/intercept.ts';

let closedRoots: WeakMap<Node, ShadowRoot> | undefined;

export function noteShadowRoot(root: ShadowRoot): void {
  if (root.mode === 'closed') (closedRoots ??= new WeakMap()).set(root.host, root);
}

export function watchShadowRoots(): void {
  intercept(Element.prototype, 'attachShadow', (call) => {
    const root = call() as ShadowRoot;
    noteShadowRoot(root);
    return root;
  });
}

export function shadowOf(node: Node): ShadowRoot | undefined {
  return (node as Element).shadowRoot ?? closedRoots?.get(node);
}
