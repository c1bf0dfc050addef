interface Language {
  /** For a language that we parse, its name is that of its tree-sitter grammar. */
  name: string;
  file: RegExp;
  /** Its imports are bare names, where others have a path in quotes. */
  importsByName?: true;
}

/** Which files are code. The first row that matches decides. */
const LANGUAGES: Language[] = [
  { name: 'typescript', file: /\.[cm]?ts$/ },
  { name: 'tsx', file: /\.tsx$/ },
  { name: 'javascript', file: /\.[cm]?[jt]sx?$/ },
  { name: 'python', file: /\.py$/, importsByName: true },
  { name: 'python-stub', file: /\.pyi$/, importsByName: true },
  { name: 'cython', file: /\.pyx$/ },
  { name: 'go', file: /\.go$/ },
  { name: 'rust', file: /\.rs$/, importsByName: true },
  { name: 'java', file: /\.java$/, importsByName: true },
  { name: 'kotlin', file: /\.kt$/, importsByName: true },
  { name: 'scala', file: /\.scala$/, importsByName: true },
  { name: 'cpp', file: /\.(c|cc|cpp|cxx|h|hh|hpp|hxx|ipp|inl)$/ },
  { name: 'groovy', file: /\.groovy$/ },
  { name: 'ruby', file: /\.rb$/ },
  { name: 'other', file: /\.(php|cs)$/, importsByName: true },
  { name: 'other', file: /\.(vue|svelte|swift|sh|sql|lua|exs?)$/ },
  { name: 'other', file: /\.(p[lm]|t|fs|vb|dart|zig|nim|hs|mli?|erl|clj[cs]?|jl|[Rr]|cr|bats)$/ },
];

export function languageOf(path: string): Language | undefined {
  return LANGUAGES.find(({ file }) => file.test(path));
}

export function isInLanguages(path: string, names: string[]): boolean {
  return names.includes(languageOf(path)?.name ?? '');
}

export function isCodeFile(path: string): boolean {
  return languageOf(path) !== undefined;
}
