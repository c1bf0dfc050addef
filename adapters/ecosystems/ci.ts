/** One job of a project's continuous integration. */
export interface CiJob {
  /** Its shell commands, in order. */
  commands: string[];
  /** The toolchain versions that it names, such as { python: ['3.8'] }. */
  versions: Record<string, string[]>;
  /** It was seen to run the tests. */
  runsTests?: boolean;
}

export const CI_FILE =
  /^(\.github\/workflows\/[^/]+|\.circleci\/config|\.(travis|gitlab-ci)|\.?azure-pipelines)\.ya?ml$/;

const COMMAND_KEY = /^(run|command|bash|(before_)?(script|install))$/;
const VERSION_KEY = /^(python|node|go|java|rust)([-_.](version|js))?s?$/;

/** A file that is not YAML has no jobs. */
export async function readCiJobs(files: Map<string, string>): Promise<CiJob[]> {
  const texts = [...files].flatMap(([path, text]) => (CI_FILE.test(path) ? text : []));
  if (texts.length === 0) return [];
  const { parseDocument } = (await import('yaml')).default;
  return texts.flatMap((text) => {
    const document = parseDocument(text, { schema: 'failsafe' });
    if (document.errors.length > 0) return [];
    try {
      return jobsIn(document.toJS()).map(jobOf);
    } catch {
      // An alias that leads nowhere, or to too much.
      return [];
    }
  });
}

function jobsIn(content: unknown): unknown[] {
  const { jobs } = (content ?? {}) as { jobs?: object };
  const isSingle = !jobs || 'include' in Object(jobs);
  return isSingle ? [content] : Object.values(jobs);
}

function jobOf(content: unknown): CiJob {
  const job: CiJob = { commands: [], versions: {} };
  for (const [key, text] of textsIn(content, '')) {
    if (COMMAND_KEY.test(key)) job.commands.push(...commandsIn(text));
    const name = key.match(VERSION_KEY)?.[1];
    const version = text.match(/^\d+(\.\d+)*/)?.[0];
    if (name && version) job.versions[name] = [...(job.versions[name] ?? []), version];
  }
  return job;
}

/** Each text, with the nearest key above it. */
function textsIn(value: unknown, key: string): [key: string, text: string][] {
  if (typeof value === 'string') return [[key, value]];
  if (Array.isArray(value)) return value.flatMap((item) => textsIn(item, key));
  return Object.entries(value ?? {}).flatMap(([name, inner]) => textsIn(inner, name));
}

function commandsIn(script: string): string[] {
  const commands = script.replaceAll('\\\n', ' ').split(/\n|&&/);
  return commands.map((command) => command.trim()).filter(Boolean);
}
