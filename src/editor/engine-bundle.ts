// What the editor needs only once the user asks. It is bundled apart, so that activation stays cheap.
export { findHang } from '../debugger/hangs';
export { failureFromProfile, profileProgram } from '../debugger/profiles';
export { ReplayAdapter } from '../debugger/replay/adapter';
export { redactRecording } from '../debugger/replay/redact';
export { makeAttachment, followUp } from '../engine/api/ask';
export {
  appliedPatch,
  confirmTest,
  deleteInvestigation,
  exportMarkdown,
  listInvestigations,
  loadInvestigation,
  savedPatch,
  saveInvestigation,
  standingOf,
} from '../engine/api/history';
export { investigate, verifyPatch, workerRulesFixer } from '../engine/api/investigate';
export { describeRisk, addUsage } from '../engine/api';
export { parseReplay } from '../engine/api/servers';
export { redactorFor } from '../engine/api/report';
export {
  applyPatch,
  formatReadableDiff,
  guardApply,
  readSource,
  rebasePatch,
  reversePatch,
  textEdits,
  uncommittedPatch,
  withPatch,
} from '../patch';
export { createModel } from '../providers';
export { recipeEnvironment } from '../system/environment';
export { runCommand } from '../system/process';
export { redactDeeply } from '../system/redact-deeply';
export { createRedactor } from '../system/redaction';
export { describeDiff, describeFiles } from './review/diff-view';
export * from './model/engine-part';
