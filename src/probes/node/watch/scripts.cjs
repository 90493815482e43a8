// Turns positions in the scripts that V8 runs into positions in their sources, also for code compiled in memory.
'use strict';
const { readFileSync } = require('node:fs');
const { SourceMap } = require('node:module');
const path = require('node:path');
const { fileOf, quietly } = require('../events.cjs');
const { isOwn } = require('./shared.cjs');

/** @typedef {import('./shared.cjs').Site} Site */
/** @typedef {{ map: SourceMap, folder: string, sourceRoot: string }} LoadedMap */

/**
 * @param {string} file
 * @param {string} url
 * @returns {LoadedMap}
 */
function loadMap(file, url) {
  const isInline = url.startsWith('data:');
  const mapFile = isInline ? file : path.resolve(path.dirname(file), fileOf(url));
  const text = isInline ? Buffer.from(url.slice(url.indexOf(',') + 1), 'base64') : readFileSync(mapFile);
  const payload = JSON.parse(text.toString());
  return { map: new SourceMap(payload), folder: path.dirname(mapFile), sourceRoot: fileOf(payload.sourceRoot ?? '') };
}

class Scripts {
  /** @type {Map<string, string>} */
  files = new Map();
  /** @type {Map<string, { url: string, loaded?: LoadedMap }>} */
  maps = new Map();

  /** @param {import('node:inspector').Debugger.ScriptParsedEventDataType} script */
  add({ scriptId, url, sourceMapURL }) {
    const file = fileOf(url);
    this.files.set(scriptId, file);
    if (sourceMapURL && isOwn(file)) this.maps.set(file, { url: sourceMapURL });
  }

  /**
   * @param {Site} site
   * @returns {Site & { own: boolean }}
   */
  original(site) {
    const known = this.maps.get(site.file);
    const loaded = known && (known.loaded ??= quietly(() => loadMap(site.file, known.url)));
    const entry = loaded?.map.findEntry(site.line - 1, site.column - 1);
    if (!loaded || !entry || !('originalSource' in entry) || !entry.originalSource) {
      return { ...site, own: isOwn(site.file) };
    }
    const source = fileOf(entry.originalSource);
    const isBundlers = /^\w{2,}:\/\//.test(source);
    const file = isBundlers
      ? path.resolve(source.replace(/^\w+:\/\/[^/]*\//, ''))
      : path.resolve(loaded.folder, loaded.sourceRoot, source);
    return { ...site, file, line: entry.originalLine + 1, column: entry.originalColumn + 1, own: isOwn(file) };
  }
}

module.exports = { Scripts };
