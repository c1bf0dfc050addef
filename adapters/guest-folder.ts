import { fileURLToPath } from 'node:url';

/** Small programs of ours that run inside a workspace. The build copies them beside the bundle. */
export const GUEST_FOLDER = fileURLToPath(new URL('./guest', import.meta.url));
