import type { ServedModel } from '../../providers';
import { where } from '../../providers/endpoint';
import { missingModel } from '../../providers/explain';
import { describeTraits } from '../../providers/offer';
import { advice } from '../../system/advice';
import { limits } from '../../system/limits';
import type { Connection } from '../ports';
import { type DoctorFinding, ok, problemFrom, warning } from './finding';

/** Only lists and details are asked for, so no token is spent. With no model, nothing is contacted. */
export async function examineModels(
  connect: () => Connection | Promise<Connection>,
  signal: AbortSignal,
): Promise<DoctorFinding[]> {
  let connection: Connection;
  try {
    connection = await connect();
  } catch (error) {
    return [problemFrom('provider', error)];
  }
  const { model, expert } = connection;
  if (!model) {
    const remedy = `For harder bugs, connect a model with ${advice('connect')}.`;
    return [warning('provider', 'No model is connected, so only the built-in rules propose fixes.', remedy)];
  }
  const found = await Promise.all([
    examineModel('provider', model, signal),
    expert ? examineModel('expert', expert, signal) : [],
  ]);
  return found.flat();
}

async function examineModel(
  name: 'provider' | 'expert',
  model: ServedModel,
  signal: AbortSignal,
): Promise<DoctorFinding[]> {
  try {
    const listed = await model.models(signal);
    const traits = await model.traits(signal);
    const { endpoint, modelName = '' } = model;
    const place = `${model.label} ${endpoint.provider === 'vscode' ? 'in' : 'at'} ${endpoint.url}`;
    // Where the server gave details, it knows the name. Otherwise the name may be an alias, or a typo.
    if (traits.isContextAssumed && listed.length > 0 && !listed.includes(modelName)) {
      const remedy = `Unless that name is an alias, choose a listed one with ${name === 'expert' ? advice('expertModel') : where.model}.`;
      return [warning(name, missingModel(endpoint, modelName, listed).message, remedy)];
    }
    const offer = `${describeTraits(traits)}.`;
    if (name === 'expert') return [ok(name, `${place}: ${offer}`)];
    const remedy = `Give the server a larger context size, or choose a model that has one (${where.model}). Until then, less code is sent.`;
    return [
      ok(name, `${place}.`),
      traits.contextTokens < limits.firstRequestTokens ? warning('context', offer, remedy) : ok('context', offer),
    ];
  } catch (error) {
    signal.throwIfAborted();
    return [problemFrom(name, error)];
  }
}
