export { Ollama } from 'ollama/browser';
