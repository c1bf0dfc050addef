const THINKING_BUDGETS: Record<string, number> = {
  minimal: 128,
  low: 1024,
  medium: 8192,
  high: 24_576,
};

/** Undefined for an alias such as "pro", which the CLI resolves. */
function generationOf(model = ''): number | undefined {
  const digits = model.match(/gemini-(\d+)/)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

export function effortProblems(model: string | undefined, effort: string): string[] {
  if (effort in THINKING_BUDGETS) return [];
  const takesNumber = (generationOf(model) ?? 3) < 3;
  if (takesNumber && Number(effort)) return [];
  const choices = takesNumber ? 'low, medium, high or a number' : 'low, medium or high';
  return [`gemini has no effort "${effort}" for this model. Use ${choices}.`];
}

/**
 * Gemini 2.5 takes a budget, and later models a level. The API refuses a request that has both. An
 * alias may stand for either, so there each is set on the settings that its generation extends.
 */
export function thinkingOverrides(model: string | undefined, effort: string): object[] {
  const budget = { thinkingBudget: THINKING_BUDGETS[effort] ?? Number(effort) };
  const level = { thinkingLevel: effort.toUpperCase() };
  const generation = generationOf(model);
  if (generation !== undefined) return [override(model, generation < 3 ? budget : level)];
  return [override('chat-base-2.5', budget), override('chat-base-3', level)];
}

function override(model: string | undefined, thinkingConfig: object): object {
  return { match: { model }, modelConfig: { generateContentConfig: { thinkingConfig } } };
}
