import { programName } from './scripts';

/** For each package manager, the subcommands that change what is installed. */
const installers: readonly (readonly [RegExp, RegExp])[] = [
  [/^pip[\d.]*$|^pipx$/, /^(install|uninstall|upgrade|inject)\b/],
  [/^uv$/, /^(sync|add|remove|venv|(pip|tool|python) (install|uninstall|sync|upgrade))( |$)/],
  [/^(poetry|pdm|pipenv|rye)$/, /^(install|uninstall|add|remove|update|sync|env (use|remove))( |$)/],
  [/^(conda|mamba|micromamba)$/, /^(env )?(install|uninstall|create|remove|update)( |$)/],
  [
    /^(npm|pnpm|yarn|bun)$/,
    /^(global )?(install|i|ci|it|install-test|add|uninstall|remove|rm|update|upgrade|up|link|rebuild|prune|dedupe)( |$)/,
  ],
  [/^(cargo|go|gem|bundle|apt|apt-get|brew|dnf|yum)$/, /^(install|uninstall|remove|upgrade)( |$)/],
  [/^(mvn|mvnw)$/, /(^| )(install|deploy)( |$)/],
  [/^setup\.py$/, /^(install|develop)( |$)/],
];
/** Programs that run the command which follows them. */
const launchers = /^(python[\d.]*|py|uv|poetry|pdm|pipenv|conda|npx|corepack|timeout|nice|\$.*)$/;
const optionsWithValue = /^(-C|-F|-w|--(prefix|filter|workspace|dir|directory|project|python|cwd))$/;

function installs(words: readonly string[]): boolean {
  const plain = words.filter((word, at) => !word.startsWith('-') && !optionsWithValue.test(words[at - 1] ?? ''));
  const program = programName(plain[0]);
  if (program === 'yarn' && words.length === 1) return true;
  const starts = launchers.test(program) ? plain.keys() : [0];
  return [...starts].some((at) =>
    installers.some(
      ([name, action]) => name.test(programName(plain[at])) && action.test(plain.slice(at + 1).join(' ')),
    ),
  );
}

/** The first command that installs packages. The copy shares the user's environments, so it must not run. */
export function findInstall(commands: readonly (readonly string[])[]): string | undefined {
  return commands.find(installs)?.join(' ');
}
