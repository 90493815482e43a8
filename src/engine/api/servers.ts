export { parseReplay } from '../../run/server/parse-request';
