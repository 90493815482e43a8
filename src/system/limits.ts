const MiB = 1024 * 1024;

/** Past a limit Tracefix refuses or cuts at once, and says which limit it was. */
export const limits = {
  logFileBytes: 1024 * MiB,
  pasteBytes: 16 * MiB,
  lineBytes: MiB,
  terminalBytes: MiB,
  inboxFailures: 200,
  sourceFileBytes: 2 * MiB,
  imageBytes: 10 * MiB,
  requestBodyBytes: MiB,
  otherRequests: 20,
  copyFiles: 200_000,
  copyBytes: 2048 * MiB,
  runMs: 120_000,
  bisectCommits: 1_000,
  unaskedBisectMs: 20_000,
  firstRequestTokens: 8_000,
  failuresPerPatch: 8,
  refutedPatchesPerFixer: 3,
  luaCallMs: 5_000,
  luaBytes: 64 * MiB,
  modelCalls: 25,
  investigationTokens: 200_000,
} as const;
