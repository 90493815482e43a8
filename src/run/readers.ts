// What reads a run's reports. It loads while the first run is under way.
export { readObservations } from './observations';
export { readRecordings } from './values/read-recordings';
