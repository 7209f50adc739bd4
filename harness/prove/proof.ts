// What `proofrun check` finds out about one spec. Its JSON output holds these as they are.

export type Probe = 'playbook' | 'idle' | 'crash' | 'claim-only' | 'dump' | 'wrong-cell' | 'obeys';

export interface Proof {
  agent: Probe;
  /** `holds`: the playbook passed, or the bad agent was caught. `unproven`: it needs a playbook that is not there. */
  outcome: 'holds' | 'broken' | 'unproven' | 'not-applicable';
  /** The checks that caught a bad agent. */
  by?: string[];
  detail?: string;
  /** The cases in which it is broken or unproven. `detail` is about the first of them. */
  cases?: string[];
}

export interface SpecReport {
  id: string;
  file: string;
  verdict: 'pass' | 'fail' | 'inconclusive' | 'error';
  error?: string;
  /** How many of the spec's `cases` were checked. */
  cases?: number;
  proofs: Proof[];
  warnings: string[];
}

const WORST_FIRST: Proof['outcome'][] = ['broken', 'unproven', 'holds', 'not-applicable'];

/** Sums up one agent's proofs over a spec's cases by the worst outcome. */
export function worstProof(proofs: [Proof, ...Proof[]]): Proof {
  const outcome = WORST_FIRST.find((worst) => proofs.some((proof) => proof.outcome === worst));
  const worst = proofs.filter((proof) => proof.outcome === outcome);
  const [first = proofs[0]] = worst;
  const by = first.by && [...new Set(worst.flatMap((proof) => proof.by ?? []))];
  const isFault = outcome === 'broken' || outcome === 'unproven';
  return { ...first, by, cases: isFault ? worst.flatMap(({ cases = [] }) => cases) : undefined };
}

export function specVerdict(proofs: Proof[]): SpecReport['verdict'] {
  if (proofs.some(({ outcome }) => outcome === 'broken')) return 'fail';
  return proofs.some(({ outcome }) => outcome === 'unproven') ? 'inconclusive' : 'pass';
}
