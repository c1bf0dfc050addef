import { resolveAccess } from '../../domain/attempt/access.ts';
import { scratch, write } from './repo.ts';

/**
 * What a candidate is given on a machine that has only these variables, and these JSON files below
 * its HOME. In a variable, "~" stands for that HOME.
 */
export async function accessOf(agent, { env = {}, files = {}, ...settings } = {}) {
  const home = scratch();
  for (const [path, content] of Object.entries(files))
    write(home, { [path]: JSON.stringify(content) });
  const blank = { passEnv: [], setEnv: {}, mount: [], allowHosts: [], shareLogin: false };
  const variables = Object.entries(env).map(([name, value]) => [name, value.replace('~', home)]);
  const ours = { ...process.env };
  replaceEnvironment({ HOME: home, PATH: '', ...Object.fromEntries(variables) });
  try {
    const access = await resolveAccess({ agent, ...blank, ...settings });
    const problems = access.problems.filter(
      (problem) => !access.programs.problems.includes(problem),
    );
    const given = Object.entries(access.env).filter(([, value]) => value !== undefined);
    return { ...access, env: Object.fromEntries(given), problems, home };
  } finally {
    replaceEnvironment(ours);
  }
}

function replaceEnvironment(variables) {
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, variables);
}
