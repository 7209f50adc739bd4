// The password of the sandbox's demo accounts. It protects nothing: the sandbox listens on loopback and holds sample data.
export function demoPassword(): string {
  return process.env.PORTAL_PASSWORD || 'sandbox-Ledger-4417';
}
