import type { ErrorObject, ValidateFunction } from 'ajv';
import { nearest, suggest } from './nearest.ts';
import type { Path, Source } from './source.ts';

interface SchemaNode {
  description?: string;
  /** What a value must look like, for messages. */
  title?: string;
  properties?: Record<string, SchemaNode>;
  enum?: string[];
}

const TYPE_WORDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  integer: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a set of "key: value" lines',
};

/** Checks a file against its schema, and reports every problem at once. */
export function validate<Shape>(source: Source, check: ValidateFunction): Shape {
  check(source.data);
  for (const error of check.errors ?? []) explain(source, error);
  source.throwIfRefused();
  return source.data as Shape;
}

function explain(source: Source, error: ErrorObject): void {
  const path: Path = error.instancePath.split('/').slice(1);
  const schema = error.parentSchema as SchemaNode;
  if (error.keyword === 'additionalProperties') {
    explainUnknownKey(source, path, String(error.params.additionalProperty), schema);
  } else if (error.keyword === 'required') {
    const key = String(error.params.missingProperty);
    source.refuse(
      path,
      `${nameOf(path)} has no "${key}". Add it: ${schema.properties?.[key]?.description ?? ''}`,
    );
  } else if (error.keyword === 'enum') {
    const suggestion = suggest(String(error.data), schema.enum ?? []);
    source.refuse(path, `${nameOf(path)} cannot be ${show(error.data)}. ${suggestion}`);
  } else {
    source.refuse(
      path,
      `${nameOf(path)} ${expectation(error, schema)}, but it is ${show(error.data)}.`,
    );
  }
}

/** A slip must not pass in silence, but people do keep notes of their own in these files. */
function explainUnknownKey(source: Source, path: Path, key: string, schema: SchemaNode): void {
  const guess = nearest(key, Object.keys(schema.properties ?? {}));
  if (guess) source.refuse([...path, key], `unknown key "${key}". Did you mean "${guess}"?`);
  else
    source.warn(
      [...path, key],
      `unknown key "${key}" is ignored. Remove it, or name it "x-${key}".`,
    );
}

function expectation(error: ErrorObject, schema: SchemaNode): string {
  if (schema.title) return `must be ${schema.title}`;
  if (error.keyword !== 'type') return error.message ?? 'must be something else';
  return `must be ${TYPE_WORDS[String([error.params.type].flat()[0])]}`;
}

function nameOf(path: Path): string {
  if (path.length === 0) return 'the file';
  return path.join('.').replace(/\.(\d+)/g, '[$1]');
}

function show(value: unknown): string {
  if (value === null || value === undefined) return 'empty';
  if (typeof value === 'object') return Array.isArray(value) ? 'a list' : 'a set of keys';
  return JSON.stringify(String(value).slice(0, 60));
}
