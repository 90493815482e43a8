export { exportMarkdown } from './markdown';
export type { SavedInvestigation } from './record';
export { continuation, savedPatch } from './resume';
export { saveInvestigation } from './save';
export { deleteInvestigation, listInvestigations, loadInvestigation } from './store';
