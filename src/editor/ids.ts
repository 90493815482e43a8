/** Every command that the extension registers. A test holds this list to the manifest. */
export const commandIds = {
  debug: 'tracefix.debug',
  debugTerminal: 'tracefix.debugTerminal',
  debugTerminalSelection: 'tracefix.debugTerminalSelection',
  debugSelection: 'tracefix.debugSelection',
  paste: 'tracefix.paste',
  describe: 'tracefix.describe',
  stepIntoCrash: 'tracefix.stepIntoCrash',
  findHang: 'tracefix.findHang',
  profileCpu: 'tracefix.profileCpu',
  profileMemory: 'tracefix.profileMemory',
  debugLogFile: 'tracefix.debugLogFile',
  debugEntry: 'tracefix.debugEntry',
  debugProblem: 'tracefix.debugProblem',
  runWithTracefix: 'tracefix.runWithTracefix',
  verifyChanges: 'tracefix.verifyChanges',
  connectModel: 'tracefix.connectModel',
  connectExpert: 'tracefix.connectExpert',
  doctor: 'tracefix.doctor',
  clearFailures: 'tracefix.clearFailures',
  unmute: 'tracefix.unmute',
  permissions: 'tracefix.permissions',
  forgetConsents: 'tracefix.forgetConsents',
  runSample: 'tracefix.runSample',
  getStarted: 'tracefix.getStarted',
  showLog: 'tracefix.showLog',
} as const;

export type CommandName = keyof typeof commandIds;

export const panelViewId = 'tracefix.panel';
export const recordingDebugType = 'tracefix-replay';
export const mcpProviderId = 'tracefix.mcp';
export const failuresToolName = 'tracefix_failures';
export const walkthroughId = 'firstFix';
export const sampleFixedContext = 'tracefix.sampleFixed';
export const entryPointTitle = 'Debug with AI';

/** The lists in the workspace's storage that a new window must act on before anything asks for them. */
export const storageKeys = { failures: 'failures', busyTerminals: 'busy terminals' } as const;
