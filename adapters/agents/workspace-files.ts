// What each CLI reads of a workspace, under the flags that bakeoff gives it. Each row was found by
// running the CLI on a scripted model, with a marker in every file. A path may be a folder.

export interface FilesRead {
  /** The usual one first. */
  instructions: string[];
  /** An instruction file that is not read where one of these others is there. */
  hiddenBy?: Record<string, string[]>;
  /** The usual folder first. */
  skills: string[];
  /** Its own settings, which may name more files to read. */
  settings: string[];
}

const CLAUDE_FILES = ['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'];

/** By the name of the agent. Nothing is known of the others. */
export const FILES_READ = new Map<string, FilesRead>([
  [
    'claude-code',
    {
      instructions: [
        'CLAUDE.md',
        '.claude/CLAUDE.md',
        '.claude/rules',
        'AGENTS.md',
        '.claude/AGENTS.md',
      ],
      hiddenBy: { 'AGENTS.md': CLAUDE_FILES, '.claude/AGENTS.md': CLAUDE_FILES },
      skills: ['.claude/skills'],
      settings: ['.claude/settings.json'],
    },
  ],
  [
    'codex',
    {
      instructions: ['AGENTS.md', 'AGENTS.override.md'],
      hiddenBy: { 'AGENTS.md': ['AGENTS.override.md'] },
      skills: ['.agents/skills', '.codex/skills'],
      settings: ['.codex/config.toml'],
    },
  ],
  [
    'gemini',
    {
      instructions: ['GEMINI.md'],
      skills: ['.gemini/skills', '.agents/skills'],
      settings: ['.gemini/settings.json'],
    },
  ],
  [
    'opencode',
    {
      instructions: ['AGENTS.md'],
      skills: ['.agents/skills', '.opencode/skills', '.opencode/skill'],
      settings: ['opencode.json', 'opencode.jsonc', '.opencode/opencode.json'],
    },
  ],
  [
    'pi',
    {
      instructions: ['AGENTS.md', 'AGENTS.override.md', 'CLAUDE.md'],
      hiddenBy: { 'CLAUDE.md': ['AGENTS.md'] },
      skills: ['.agents/skills', '.pi/skills'],
      settings: ['.pi/settings.json', '.pi/mcp.json'],
    },
  ],
  [
    'copilot',
    {
      instructions: [
        'AGENTS.md',
        'CLAUDE.md',
        '.claude/rules',
        'GEMINI.md',
        '.github/copilot-instructions.md',
        '.github/instructions',
      ],
      skills: ['.github/skills', '.agents/skills', '.claude/skills'],
      settings: ['.github/mcp.json'],
    },
  ],
]);

const ROWS = [...FILES_READ.values()];

/** The paths that mean something to one agent or editor, and so are meant to be read. */
export const SPECIAL_PATHS = {
  instructions: [
    ...ROWS.flatMap(({ instructions }) => instructions),
    'CLAUDE.local.md',
    'QWEN.md',
    '.cursorrules',
    '.cursor/rules',
    '.windsurfrules',
    '.clinerules',
  ],
  skills: [...ROWS.flatMap(({ skills }) => skills), '.cursor/skills'],
  servers: [
    '.mcp.json',
    'mcp.json',
    '.cursor/mcp.json',
    '.vscode/mcp.json',
    '.github/mcp.json',
    '.pi/mcp.json',
  ],
};
