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
  forgetConsents: 'tracefix.forgetConsents',
} as const;

export const panelViewId = 'tracefix.panel';
export const entryPointTitle = 'Debug with AI';
