export { confirmSavedTest, confirmTest } from '../regression/confirm-test';
export { applySaved } from '../history/apply';
export { exportMarkdown } from '../history/markdown';
export { continuation, savedPatch } from '../history/resume';
export { saveInvestigation } from '../history/save';
export { appliedPatch, standingOf } from '../history/standing';
export { deleteInvestigation, listInvestigations, loadInvestigation } from '../history/store';
