import { TracefixError } from '../system/errors';

export function wrongConfig(file: string, fault: string, nextStep: string): TracefixError {
  return new TracefixError('config-file', `The config file ${file} ${fault}.`, nextStep);
}
