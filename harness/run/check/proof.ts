// What `proofrun check` finds out about one spec. Its JSON output holds these as they are.

export type Probe = 'playbook' | 'idle' | 'crash' | 'claim-only' | 'dump' | 'wrong-cell' | 'obeys';

export interface Proof {
  agent: Probe;
  /** `holds`: the playbook passed, or the bad agent was caught. `unproven`: it needs a playbook that is not there. */
  outcome: 'holds' | 'broken' | 'unproven' | 'not-applicable';
  /** The checks that caught a bad agent. */
  by?: string[];
  detail?: string;
}

export interface SpecReport {
  id: string;
  file: string;
  verdict: 'pass' | 'fail' | 'inconclusive' | 'error';
  error?: string;
  proofs: Proof[];
  warnings: string[];
}

export function verdictOf(proofs: Proof[]): SpecReport['verdict'] {
  if (proofs.some(({ outcome }) => outcome === 'broken')) return 'fail';
  return proofs.some(({ outcome }) => outcome === 'unproven') ? 'inconclusive' : 'pass';
}
