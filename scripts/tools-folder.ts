import { homedir } from 'node:os';
import path from 'node:path';

/** Where development tools are installed. It is outside the checkout so that clones share one download. */
export const toolsFolder: string = process.env.TRACEFIX_TOOLS_DIR ?? path.join(homedir(), '.cache', 'tracefix-dev');

/** The programs of the virtual environment that holds pytest, debugpy and the Python linters. */
export const pythonToolsBin: string = path.join(
  toolsFolder,
  'python',
  process.platform === 'win32' ? 'Scripts' : 'bin',
);

/** The Windows builds of Node and Python, with pytest. */
export const windowsPrograms: string = path.join(toolsFolder, 'windows');
