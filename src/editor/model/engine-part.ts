// What connecting a model and the doctor need from the engine's bundle.
export { examine, renderFindings } from '../../engine/api/doctor';
export { handedModelsVariable } from '../../engine/api/connection/handed-models';
export { chooseModels, openConnection, withUsualAddress } from '../../engine/api/connection/model-connection';
export { pullModel } from '../../providers';
export { describeTraits, tryModel } from '../../providers/offer';
export { createEditorModel } from './language-models';
