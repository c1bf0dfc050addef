// The build replaces this file with the code that ajv makes of it, so the CLI compiles no schema.

import { Ajv } from 'ajv';
import candidatesSchema from './candidates.schema.json' with { type: 'json' };
import manifestSchema from './manifest.schema.json' with { type: 'json' };

export const ajv = new Ajv({
  schemas: { checkCandidates: candidatesSchema, checkManifest: manifestSchema },
  code: { source: true, esm: true },
  validateSchema: false,
  allErrors: true,
  verbose: true,
  coerceTypes: true,
  allowUnionTypes: true,
  strictTypes: false,
});

export const checkCandidates = ajv.compile(candidatesSchema);
export const checkManifest = ajv.compile(manifestSchema);
