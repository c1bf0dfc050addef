import { differingParts, type Move } from '../../syntax/moves.ts';
import { escapeRegExp } from '../../text/regexp.ts';

const FROM_IMPORT = /\bfrom +([\w.]+) +import +(\([^)]*\)|[\w, ]+\w)/g;

export function modulePath(path: string): string {
  return path.replace(/(\/__init__)?\.py$/, '');
}

export function followMove(text: string, move: Move): string {
  const { parent, old, now } = differingParts(modulePath(move.from), modulePath(move.to));
  const [oldName, newName] = [escapeRegExp(old.join('.')), now.join('.')];
  const afterParent = parent ? `\\b${escapeRegExp(parent)}\\.|` : '';
  const dotted = new RegExp(`(?<=${afterParent}\\bfrom +\\.*)${oldName}\\b`, 'g');
  const plainImport = new RegExp(`(?<=^[ \\t]*import +)${oldName}\\b( +as \\w+)?`, 'gm');
  return text
    .replace(FROM_IMPORT, (statement, module, names) =>
      followImportedName({ statement, module, names }, [parent ?? '', ...old], now),
    )
    .replace(dotted, newName)
    .replace(plainImport, (name, alias) => `${newName}${alias ?? ` as ${name}`}`);
}

/** For "from package import module". `old` starts with the package that both paths share. */
function followImportedName(
  { statement, module, names }: Record<'statement' | 'module' | 'names', string>,
  old: string[],
  now: string[],
): string {
  const imported = names
    .replace(/#.*|[()]/g, '')
    .split(',')
    .map((name) => name.trim());
  const moved = imported.find((name) => name.split(' ')[0] === old.at(-1));
  const oldPackage = old.slice(0, -1).join('.');
  if (!moved || !(`.${module}`.endsWith(`.${oldPackage}`) || module.endsWith('.')))
    return statement;

  const shared = module
    .split('.')
    .slice(0, old.length > 2 ? 2 - old.length : undefined)
    .join('.');
  const newPackage = now.slice(0, -1).reduce(joinModule, shared);
  const others = imported.filter((name) => name !== moved && name !== '');
  const kept = others.length > 0 ? `from ${module} import ${others.join(', ')}; ` : '';
  return `${kept}from ${newPackage} import ${now.at(-1)} as ${moved.split(' ').at(-1)}`;
}

function joinModule(module: string, name: string): string {
  return module.endsWith('.') ? module + name : `${module}.${name}`;
}
