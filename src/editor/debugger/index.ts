export { debugpyOptions } from './debugpy';
export { pausedProgram } from './paused-program';
