import { escapeRegExp } from './text';

/** The usual words serve the command line, the library and the history. `{word}` and `{rest}` stand for a message's own. */
type AdviceTexts = readonly [usual: string, inEditor: string];

function flagOrSetting(flag: string, setting: string): AdviceTexts {
  return [`${flag}, or the tracefix.${setting} setting`, `the tracefix.${setting} setting`];
}

function keyOrCommand(title: string): AdviceTexts {
  return [`{word} on the command line, or "Tracefix: ${title}" in the editor`, `"Tracefix: ${title}"`];
}

/** Every piece of advice that names a flag, a variable or a subcommand, which are no help inside the editor. */
const wordings = {
  provider: flagOrSetting('--provider', 'provider'),
  baseUrl: flagOrSetting('--base-url', 'baseUrl'),
  model: flagOrSetting('--model', 'model'),
  contextTokens: flagOrSetting('--context-tokens', 'contextTokens'),
  expertBaseUrl: flagOrSetting('--expert-base-url', 'expertBaseUrl'),
  expertModel: flagOrSetting('--expert-model', 'expertModel'),
  expertContextTokens: flagOrSetting('--expert-context-tokens', 'expertContextTokens'),
  modelTimeout: flagOrSetting('--model-timeout', 'modelTimeoutSeconds'),
  suite: flagOrSetting('--suite', 'testCommand'),
  key: keyOrCommand('Connect a Model'),
  expertKey: keyOrCommand('Connect an Expert Model'),
  connect: [
    '--provider, or provider in the config file, or "Tracefix: Connect a Model" in the editor',
    '"Tracefix: Connect a Model"',
  ],
  workspaceId: [
    "Set ANTHROPIC_WORKSPACE_ID (workspaceId in the library) to the workspace's ID, or use a key of one workspace.",
    'Use a key of one workspace.',
  ],
  proxy: ['HTTPS_PROXY, or http.proxy in the editor', 'the http.proxy setting'],
  noProxy: [
    'list the server in NO_PROXY. In the editor, see the http.proxy and http.noProxy settings.',
    'change the http.proxy and http.noProxy settings.',
  ],
  certificate: [
    'NODE_EXTRA_CA_CERTS adds a private authority.',
    "For a private certificate authority, add it to your system's store.",
  ],
  orNameBrowser: [', or set TRACEFIX_BROWSER to the path of one', ''],
  orChangeBrowser: [', or set TRACEFIX_BROWSER to another', ''],
  stateFolder: [
    'Set TRACEFIX_STATE_DIR to a folder that you can write to.',
    'Check that the folder is writable and the disk has room.',
  ],
  listHistory: ['List them with "tracefix history".', 'It may have been deleted.'],
  deleteRecord: ['run "tracefix history delete {word}"', 'delete it'],
  orVerifyDiff: [' Or save the change as a diff and run "tracefix verify --patch".', ''],
  forExampleRun: [', for example with "tracefix run"', ''],
  request: [
    'Give the request with --request, and after "--" the command that starts the server.',
    'Change the command: give the request, and the command that starts the server.',
  ],
  command: ['Add the failing command after "--"{rest}', 'Give a command to verify it.'],
  // The editor asks for these permissions by itself.
  allow: [' To allow it, pass {rest}', ''],
  allowAll: [' To run it outside the sandbox, pass --allow all', ''],
  allowRisky: [' Read the patch, then pass --allow-risky to try it.', ''],
} satisfies Record<string, AdviceTexts>;

/** The usual words, for a message to include. */
export function advice(name: keyof typeof wordings, filling = ''): string {
  return wordings[name][0].replace(/\{(?:word|rest)\}/, () => filling);
}

/** A message with the editor's words for its advice. It goes by the text, so it also serves what another host has saved. */
export function forEditor(message: string): string {
  return Object.values(wordings).reduce((text, [usual, inEditor]) => text.replace(patternOf(usual), inEditor), message);
}

function patternOf(usual: string): RegExp {
  return new RegExp(escapeRegExp(usual).replace('\\{word\\}', '\\b[\\w-]+').replace('\\{rest\\}', '.*'), 'g');
}
