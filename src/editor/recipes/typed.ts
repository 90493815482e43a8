import type { Recipe } from '../../system/recipe';
import { findPython } from './interpreter';

/** A command line that the user gave to Tracefix itself. */
export async function typedRecipe(line: string, cwd: string): Promise<Recipe> {
  return { command: { kind: 'shell', line }, cwd, env: {}, interpreter: await findPython(undefined, cwd) };
}
