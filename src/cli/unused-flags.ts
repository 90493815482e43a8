import type { Command, Option } from 'commander';
import { printProgress } from './progress';

/** Released flags must go on being accepted. Those that a command has no use for are hidden, reported and dropped. */
export function ignoreFlags(command: Command, isUnused: (option: Option) => boolean): Command {
  const unused = command.options.filter(isUnused).map((option) => option.hideHelp());
  return command.hook('preAction', () => {
    const given = unused.filter((option) => command.getOptionValueSource(option.attributeName()) === 'cli');
    if (given.length === 0) return;
    for (const option of given) command.setOptionValue(option.attributeName(), option.defaultValue);
    const flags = given.map(({ long }) => long).join(', ');
    const message = `${flags} ${given.length === 1 ? 'has' : 'have'} no effect on "${fullName(command)}".`;
    printProgress({ kind: 'progress', message });
  });
}

function fullName(command: Command): string {
  return command.parent ? `${fullName(command.parent)} ${command.name()}` : command.name();
}
