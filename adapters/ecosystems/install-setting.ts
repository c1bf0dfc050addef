/** How a manifest's `install` starts that adds to the default. */
const DEFAULT_FIRST = /^default\s*&&\s*/;

/** An `install` that runs the default, and then commands that may fail. */
export function afterDefaultInstall(commands: string[]): string {
  return ['default', ...commands.map((command) => `(${command} || true)`)].join(' && ');
}

/** Whether a manifest's `install` runs the default, and what it runs of its own. */
export function readInstall(install: string | undefined): { hasDefault: boolean; own?: string } {
  const hasDefault = install === undefined || DEFAULT_FIRST.test(install);
  return { hasDefault, own: install?.replace(DEFAULT_FIRST, '') };
}
