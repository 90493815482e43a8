// What the editor needs only once the user asks. It is bundled apart, so that activation stays cheap.
export { findHang } from '../debugger/hangs';
export { failureFromProfile, profileProgram } from '../debugger/profiles';
export { ReplayAdapter } from '../debugger/replay/adapter';
export { makeAttachment, followUp } from '../engine/api/ask';
export {
  deleteInvestigation,
  exportMarkdown,
  listInvestigations,
  loadInvestigation,
  savedPatch,
  saveInvestigation,
} from '../engine/api/history';
export { investigate, verifyPatch } from '../engine/api/investigate';
export { describeRisk, addUsage } from '../engine/api';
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
export { describeDiff, describeFiles, reverseDiff } from './review/diff-view';
export { debugpyOptions, pausedProgram } from './debugger';
export * from './model/engine-part';
