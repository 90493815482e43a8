export { failureFromProfile } from './profile-failure';
export { measureRun, profileProgram } from './profile-program';
