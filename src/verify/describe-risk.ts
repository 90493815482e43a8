import type { Risk } from './masking/risks';

const riskNames = { process: 'starts a process', network: 'uses the network', deletion: 'deletes files' } as const;

export function describeRisk(risk: Risk): string {
  return `${risk.path}:${risk.line} ${riskNames[risk.kind]}`;
}
