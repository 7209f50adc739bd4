// Wraps the page's built-in functions.

/** Wraps a built-in function in a proxy. That keeps its name and native source text, which some pages check. */
export function intercept(
  owner: object,
  name: string,
  around: (call: () => unknown, args: unknown[], self: unknown) => unknown,
): void {
  const holder = owner as Record<string, (...args: unknown[]) => unknown>;
  holder[name] = new Proxy(holder[name]!, {
    apply: (original, self, args: unknown[]) => around(() => Reflect.apply(original, self, args), args, self),
  });
}
