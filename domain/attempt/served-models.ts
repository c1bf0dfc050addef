import type { ModelCall } from '../../adapters/agents/agent.ts';
import { groupBy } from '../bench/maps.ts';

/** A provider's or region's prefix, a date, a revision, and a setting such as "[1m]" or "#high". */
const AROUND_A_NAME =
  /^.*\/|^([a-z]+\.)+(?=[a-z])|[-@_]20\d\d-?\d\d-?\d\d|(?<=preview|exp)-\d\d-\d+|-0\d{2,3}$|-v\d:\d$|\[.*\]|#.*/g;

const RELEASE_WORDS = ['latest', 'preview', 'exp', '0'];

/** The aliases that promise a size of model, as against "default" or "auto". */
const SIZES = ['haiku', 'sonnet', 'opus', 'fable', 'pro', 'flash', 'lite'];

/** The models that answered, the one that wrote most first. */
export function listServedModels(calls: ModelCall[]): string[] {
  const byModel = groupBy(calls, ({ model }) => model ?? '');
  byModel.delete('');
  return [...byModel]
    .sort(([, one], [, other]) => sumOutput(other) - sumOutput(one))
    .map(([model]) => model);
}

/** The model that did most of the main conversation's work in place of `wanted`, if one did. */
export async function findSwap(wanted: string, calls: ModelCall[]): Promise<string | undefined> {
  const main = calls.filter(({ aside }) => !aside);
  const others: string[] = [];
  for (const model of listServedModels(main)) {
    if (await isOtherModel(wanted, model)) others.push(model);
  }
  const byOthers = main.filter(({ model = '' }) => others.includes(model));
  return sumOutput(byOthers) > sumOutput(main) / 2 ? others[0] : undefined;
}

/**
 * An alias, a dated name and a longer name for the same model are not other models. Nor is anything
 * behind a name that only a gateway or a local server knows.
 */
export async function isOtherModel(wanted: string, served: string): Promise<boolean> {
  const [wantedName, servedName] = [plainName(wanted), plainName(served)];
  const [wantedWords, servedWords] = [wordsOf(wantedName), wordsOf(servedName)];
  const lacksWord = wantedWords.some((word) => !servedWords.includes(word));
  if (wantedWords.every((word) => SIZES.includes(word))) return lacksWord;

  const { findListedModel, isMakersName } = await import('../../adapters/prices.ts');
  const version = versionOf(wantedWords);
  if (!version || !isMakersName(wantedName)) return false;
  if (lacksWord || version !== versionOf(servedWords)) return true;
  const listed = findListedModel(servedName);
  const isLonger = servedWords.length > wantedWords.length;
  return isLonger && listed !== undefined && listed !== findListedModel(wantedName);
}

function plainName(model: string): string {
  return model.toLowerCase().replace(AROUND_A_NAME, '');
}

function wordsOf(name: string): string[] {
  return name.split(/[^a-z\d]+/).filter((word) => word && !RELEASE_WORDS.includes(word));
}

/** "4.6" for "claude-sonnet-4-6". Empty for an alias, which stands for whichever is newest. */
function versionOf(words: string[]): string {
  return words.filter((word) => /^[a-z]?\d+[a-z]?$/.test(word)).join('.');
}

function sumOutput(calls: ModelCall[]): number {
  return calls.reduce((sum, { output }) => sum + output, 0);
}
