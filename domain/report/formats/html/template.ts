import escapeHtml from 'escape-html';

/** Text that is already HTML. Anything else that goes into a page is escaped. */
export class Html {
  constructor(readonly text: string) {}
}

export type Part = Html | string | number | false | undefined | Part[];

export function html(literals: TemplateStringsArray, ...parts: Part[]): Html {
  return new Html(
    literals.reduce((text, literal, index) => text + literal + render(parts[index]), ''),
  );
}

function render(part: Part): string {
  if (part instanceof Html) return part.text;
  if (Array.isArray(part)) return part.reduce<string>((text, one) => text + render(one), '');
  if (part === false || part === undefined) return '';
  return escapeHtml(String(part));
}
