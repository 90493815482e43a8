export { exportMarkdown } from '../history/markdown';
export type { SavedInvestigation } from '../history/record';
export { continuation, savedPatch } from '../history/resume';
export { saveInvestigation } from '../history/save';
export { deleteInvestigation, listInvestigations, loadInvestigation } from '../history/store';
