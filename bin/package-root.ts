import { fileURLToPath } from 'node:url';

/** Where bakeoff is installed. Both bin/ and the bundle's dist/ lie directly inside it. */
export const PACKAGE_ROOT = fileURLToPath(new URL('..', import.meta.url));
