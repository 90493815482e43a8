export { failureFromProfile } from './profile-failure';
export { profileFile } from './profile-files';
export { measureRun, profileProgram } from './profile-program';
export { readProfile } from './read-profile';
export { summarizeCpuProfile, summarizeHeapGrowth } from './v8-profiles';
