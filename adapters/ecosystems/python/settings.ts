import { type Keys, type SettingsFile, settingsByKey } from '../settings.ts';
import { TOML } from '../toml.ts';

const PYPROJECT_KEYS: Keys = {
  tool: { pytest: true, tox: true, coverage: true },
  project: { 'entry-points': { pytest11: true } },
};

const TEST_SECTION = /^\[(tool:)?pytest\]/;

export const PYTHON_SETTINGS: SettingsFile[] = [
  { file: /(^|\/)pyproject\.toml$/, withSettingsOf: settingsByKey(TOML, PYPROJECT_KEYS) },
  { file: /(^|\/)(setup\.cfg|tox\.ini)$/, withSettingsOf: withTestSectionsOf },
];

async function withTestSectionsOf(text: string, donor: string): Promise<string> {
  const [own, wanted] = [text, donor].map((one) =>
    sectionsOf(one)
      .filter((section) => TEST_SECTION.test(section))
      .join('')
      .trim(),
  );
  if (own === wanted) return text;
  const others = sectionsOf(text).filter((section) => !TEST_SECTION.test(section));
  return [others.join(''), wanted, ''].join('\n');
}

function sectionsOf(text: string): string[] {
  return text.split(/^(?=\[)/m);
}
