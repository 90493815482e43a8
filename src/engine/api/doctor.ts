export { examine } from '../doctor/examine';
