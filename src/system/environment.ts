import path from 'node:path';
import type { Recipe } from './recipe';

/** The environment that a recipe's command gets. */
export function recipeEnvironment(recipe: Recipe): NodeJS.ProcessEnv {
  const env = { ...process.env };
  // The editor sets this for itself; it would turn the user's Electron program into plain Node.
  delete env.ELECTRON_RUN_AS_NODE;
  for (const [name, value] of Object.entries(recipe.env)) {
    if (value === null) delete env[name];
    else env[name] = value;
  }
  if (recipe.interpreter) prependSearchPath(env, 'PATH', path.dirname(recipe.interpreter));
  return env;
}

/** Puts a folder first in a list such as PATH, whose name Windows spells in any case. */
export function prependSearchPath(env: NodeJS.ProcessEnv, variable: string, folder: string): void {
  const spelt = process.platform === 'win32' && Object.keys(env).find((key) => key.toUpperCase() === variable);
  const name = spelt || variable;
  env[name] = [folder, env[name]].filter(Boolean).join(path.delimiter);
}
