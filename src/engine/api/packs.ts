export { loadPack } from '../../fixers/packs/load';
