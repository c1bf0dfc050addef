import { bubblewrap } from './bubblewrap/bubblewrap.ts';
import { noSandbox } from './none.ts';
import type { Isolation, Sandbox } from './sandbox.ts';

export const SANDBOXES: Record<Isolation, Sandbox> = { bubblewrap, none: noSandbox };
