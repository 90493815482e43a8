import path from 'node:path';
import type { RunChanges } from '../../../run/copy-run';
import { describeCommand, quoteForPosix } from '../../../system/recipe';
import { SearchPath } from '../imports/python/search-path';
import { needsOtherCommand } from '../imports/python/start-up';
import { statementsAt } from '../imports/sites';
import { readMessage } from '../rule';
import { commandText, pythonArguments, type EnvironmentInput, type EnvironmentRule } from './rule';

const messages = [/^No module named '(?<missing>\w+)'/, /^(?<missing>attempted relative import with no known)/];

/** The project's own package, which this way of starting Python leaves off its path. */
export const packageOffPath: EnvironmentRule = async (input) => {
  const { failure, codebase, file, line, recipe } = input;
  const module = file && readMessage(failure, messages).missing && statementsAt(file, line)[0]?.source.text;
  if (!module) return undefined;
  const search = await SearchPath.of(input);
  const startUp = await needsOtherCommand(codebase, search, file, module);
  if (!startUp) return undefined;
  const folder = path.join(codebase.project.root, startUp.root);
  const fromHere = path.relative(recipe?.cwd ?? codebase.project.root, folder) || '.';
  if (startUp.module !== undefined) {
    return {
      rootCause: `${search.script?.path} was started as a script, so Python does not know the package that \`${module}\` is in.`,
      userAction: `Run it as a module: \`${fromHere === '.' ? '' : `${commandText('cd', fromHere)} && `}${commandText('python', '-m', startUp.module)}\`.`,
      followed: runAsModule(input, startUp.module, folder),
    };
  }
  return {
    rootCause: `\`${module}\` is in the project, but ${startUp.root === '.' ? "the project's folder" : `${startUp.root}/`} is not on Python's path.`,
    userAction: `Run \`${setPythonPath(fromHere)} ${recipe ? describeCommand(recipe.command) : 'python …'}\`, or install the project with \`pip install -e .\`.`,
    followed: { env: { PYTHONPATH: folder } },
  };
};

const setPythonPath = (folder: string): string =>
  process.platform === 'win32'
    ? `$env:PYTHONPATH = '${folder.replaceAll("'", "''")}';`
    : `PYTHONPATH=${quoteForPosix(folder)}`;

function runAsModule(input: EnvironmentInput, module: string, cwd: string): RunChanges | undefined {
  const [python = ''] = input.recipe?.command.kind === 'argv' ? input.recipe.command.argv : [];
  const [script, ...rest] = pythonArguments(input) ?? [];
  return script?.endsWith('.py')
    ? { cwd, command: { kind: 'argv', argv: [python, '-m', module, ...rest] } }
    : undefined;
}
