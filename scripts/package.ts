import { parseArgs } from 'node:util';
import { runScript } from './commands';
import { build, packageExtension } from './vsix';

runScript(async () => {
  const { values } = parseArgs({ options: { fast: { type: 'boolean', default: false } } });
  await build(values);
  await packageExtension();
});
