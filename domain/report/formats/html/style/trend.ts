/** Only a page with a trend has it. */
export const TREND = `
#trend .charts { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(22rem, 100%), 1fr)); gap: 0 1rem }
#trend figure { min-width: 0; break-inside: avoid }
#trend figure p { font-size: .9rem }
#trend .interval { stroke: var(--accent); stroke-width: 5; stroke-linecap: round }
#trend circle { fill: var(--accent) }
#trend rect { fill: var(--bad) }
`;
