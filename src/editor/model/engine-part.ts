// What connecting a model and the doctor need from the engine's bundle.
export { examine } from '../../engine/api/doctor';
export { renderFindings } from '../../engine/api';
export { handedModelsVariable } from '../../connection/handed-models';
export { chooseModels, openConnection, withEnvironment } from '../../connection/model-connection';
export { pullModel } from '../../providers';
export { describeTraits, tryModel } from '../../providers/offer';
export { createEditorModel } from './language-models';
