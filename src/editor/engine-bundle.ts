// What the editor needs only once the user asks. It is bundled apart, so that activation stays cheap.
export { investigate } from '../engine/investigate';
export { describeRisk } from '../engine/judge';
export { verifyPatch } from '../engine/verify-patch';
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
export { createModel, listModels } from '../providers';
export { recipeEnvironment, runCommand } from '../system/process';
export { createRedactor } from '../system/redaction';
export { describeFiles } from './review/diff-view';
