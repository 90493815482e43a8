export { engineInWorker } from '../in-worker';
