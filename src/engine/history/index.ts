export { exportMarkdown } from './markdown';
export type { Exchange, SavedInvestigation } from './record';
export { continuation, savedPatch } from './resume';
export { saveInvestigation } from './save';
export { deleteInvestigation, listInvestigations, loadInvestigation, type History } from './store';
