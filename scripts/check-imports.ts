// Fails on an import against the layers, and on siblings that import each other at any depth.
import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import glob from 'fast-glob';

/** In each of these folders, an entry may import only those after it. */
const LAYERS: Record<string, string[]> = {
  '': ['bin', 'workflows', 'rules', 'domain', 'pipeline', 'adapters', 'manifest', 'cache'],
  'domain/': [
    'mining',
    'report',
    'attempt',
    'flags',
    'audit',
    'judge',
    'environment',
    'evidence',
    'bench',
  ],
};

/** The domain knows nothing of the engine, and the engine nothing of bugs or git. */
const FORBIDDEN = ['domain pipeline', 'pipeline adapters', 'pipeline manifest'];

const RELATIVE_IMPORT = /(?:from|import)\s*\(?\s*['"](\.[^'"]*\.tsx?)['"]/g;

/** An import, as seen from the deepest folder that holds both of its ends. */
interface Edge {
  folder: string;
  from: string;
  to: string;
  text: string;
}

function readEdges(file: string): Edge[] {
  const imports = [...readFileSync(file, 'utf8').matchAll(RELATIVE_IMPORT)];
  return imports.map(([, path = '']) => edgeOf(file, posix.join(posix.dirname(file), path)));
}

function edgeOf(file: string, target: string): Edge {
  const [from, to] = [file.split('/'), target.split('/')];
  const depth = from.findIndex((name, index) => name !== to[index]);
  const folder = [...from.slice(0, depth), ''].join('/');
  return {
    folder,
    from: from[depth] ?? '',
    to: to[depth] ?? '',
    text: `${file} imports ${target}`,
  };
}

function isAgainstLayers({ folder, from, to }: Edge): boolean {
  const order = LAYERS[folder];
  if (!order) return false;
  if (!order.includes(from) || FORBIDDEN.includes(`${from} ${to}`)) return true;
  return order.indexOf(to) < order.indexOf(from);
}

function isInCycle(edge: Edge, edges: Edge[]): boolean {
  const siblings = edges.filter(({ folder }) => folder === edge.folder);
  const reached = new Set([edge.to]);
  for (const name of reached) {
    for (const { from, to } of siblings) if (from === name) reached.add(to);
  }
  return reached.has(edge.from);
}

function problemsOf(edge: Edge, allowed: Edge[]): string[] {
  const { folder, from, to, text } = edge;
  if (!allowed.includes(edge)) return [`${text}, but ${folder}${from}/ may not import ${to}/`];
  if (!isInCycle(edge, allowed)) return [];
  return [`${text}, which makes a cycle of ${folder}${from} and ${folder}${to}`];
}

const files = glob.sync((LAYERS[''] ?? []).map((layer) => `${layer}/**/*.{ts,tsx}`));
const edges = files.sort().flatMap(readEdges);
const allowed = edges.filter((edge) => !isAgainstLayers(edge));
const problems = edges.flatMap((edge) => problemsOf(edge, allowed));
for (const problem of problems) console.error(problem);
process.exitCode = problems.length > 0 ? 1 : 0;
