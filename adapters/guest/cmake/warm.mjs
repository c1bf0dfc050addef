// Builds a baseline for the sake of its objects, which compile.sh stores.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { build, configure, splitOptions } from './build.mjs';

mkdirSync(join(process.env.BAKEOFF_DEPS, 'build/objects'), { recursive: true });
mkdirSync(join(process.env.BAKEOFF_COMPILED, 'objects'), { recursive: true });
if (configure(splitOptions(process.argv.slice(2)).cmake)) build();
