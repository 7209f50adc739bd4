// What a site remembers of each trial, so that trials running side by side never meet.

const KEPT = 10_000;

/** Returns the state of a trial, new at its first use. The oldest trials are forgotten, so memory stays flat. */
export function perTrial<T>(fresh: () => T): (trial: string) => T {
  const states = new Map<string, T>();
  return (trial) => {
    const state = states.get(trial) ?? fresh();
    states.set(trial, state);
    if (states.size > KEPT) states.delete(states.keys().next().value!);
    return state;
  };
}
