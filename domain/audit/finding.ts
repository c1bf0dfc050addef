/** Something that the audit found in what an agent will see. */
export interface Finding {
  /** What `audit_allow` names to waive it. */
  name: string;
  severity: 'blocks' | 'warns' | 'waived';
  message: string;
}

export function blocks(name: string, message: string): Finding {
  return { name, severity: 'blocks', message };
}

export function warns(name: string, message: string): Finding {
  return { name, severity: 'warns', message };
}

export function describeFindings(
  findings: Finding[],
  ...severities: Finding['severity'][]
): string[] {
  const chosen = findings.filter(({ severity }) => severities.includes(severity));
  return chosen.map(
    ({ name, severity, message }) =>
      `${name}${severity === 'waived' ? ' (waived)' : ''}: ${message}`,
  );
}
