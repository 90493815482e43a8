// The editor builds its API anew for each extension that asks for it.
require('vscode');

exports.activate = () => undefined;
