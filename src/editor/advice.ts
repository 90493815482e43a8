// The engine's advice serves the command line too. Flags and environment variables are no help inside the editor.

const rewrites: readonly (readonly [RegExp, string])[] = [
  [/--[\w-]+, or (the tracefix\.\w+ setting)/g, '$1'],
  [/(?:\w+_KEY on the command line|--provider, or provider in the config file), or ("[^"]+") in the editor/g, '$1'],
  [/Set ANTHROPIC_WORKSPACE_ID .*?, or use a key/, 'Use a key'],
  [/HTTPS_PROXY, or (http\.proxy) in the editor/, 'the $1 setting'],
  [/or list the server in NO_PROXY\. In the editor, see the/, 'or change the'],
  [
    /NODE_EXTRA_CA_CERTS adds a private authority/,
    "For a private certificate authority, add it to your system's store",
  ],
  [/, or set TRACEFIX_BROWSER to (?:the path of one|another)/, ''],
  [
    /Set TRACEFIX_STATE_DIR to a folder that you can write to/,
    'Check that the folder is writable and the disk has room',
  ],
  [/List them with "tracefix history"/, 'It may have been deleted'],
  [/or run "tracefix history delete [^"]+"/, 'or delete it'],
  [/ Or save the change as a diff and run "tracefix verify --patch"\./, ''],
  [/, for example with "tracefix run"/, ''],
  [/Give the request with --request, and after "--" the/, 'Change the command: give the request, and the'],
  // A verdict that the command line saved may be opened here.
  [/ (?:To allow it|To run it outside the sandbox|Read the patch), (?:then )?pass --allow.*$/, ''],
  [/Add the failing command after "--".*$/, 'Give a command to verify it.'],
];

/** A message of the engine, with only the advice that can be followed in the editor. */
export function forEditor(message: string): string {
  return rewrites.reduce((text, [from, to]) => text.replace(from, to), message);
}
