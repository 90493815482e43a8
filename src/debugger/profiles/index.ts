export { failureFromProfile } from './profile-failure';
export { profileFile } from './profile-files';
export { measureRun, profileProgram, type ProfileOptions } from './profile-program';
export { readProfile } from './read-profile';
export { summarizeSamples } from './rows';
export { summarizeCpuProfile, summarizeHeapGrowth } from './v8-profiles';
