import { dotnetStack } from './dotnet';
import type { Format } from './format';
import { goCompileError, goPanic } from './go';
import { goTestFailure } from './go-test';
import { javaStack } from './java';
import { javacError } from './javac';
import { chromiumLog, consoleError } from './javascript/browser';
import { viteError, webpackError } from './javascript/bundler';
import { jestReport } from './javascript/jest';
import { mochaReport } from './javascript/mocha';
import { javascriptStack, nodeCrash } from './javascript/node';
import { nodeSpecReport, nodeTapCrash, nodeTapReport, tapeReport } from './javascript/node-test';
import { vitestReport } from './javascript/vitest';
import { microsoftDiagnostic } from './msbuild';
import { cAssertion, cppTerminate, shellCrashNotice } from './native/abort';
import { compilerError, linkerError } from './native/compiler';
import { sanitizerReport } from './native/sanitizer';
import { phpError, phpunitReport } from './php';
import { doctestReport } from './python/doctest';
import { faulthandlerDump } from './python/faulthandler';
import { ipythonTraceback } from './python/ipython';
import { moduleStart } from './python/module-start';
import { pytestReport, pytestSection, pytestSummary } from './python/pytest';
import { richTraceback } from './python/rich';
import { exceptionBox, lambdaTraceback } from './python/stated-first';
import { pythonTraceback } from './python/traceback';
import { unittestReport } from './python/unittest';
import { loggedRubyException } from './rails';
import { minitestReport, rspecReport, rubyException } from './ruby';
import { rustCompileError, rustPanic, rustTestOutput } from './rust';
import { swiftFatalError } from './swift';
import { unityException } from './unity';

/** Every format. Where two start at the same line, the first to read it wins. */
export const formats: readonly Format[] = [
  exceptionBox,
  lambdaTraceback,
  doctestReport,
  pythonTraceback,
  ipythonTraceback,
  richTraceback,
  faulthandlerDump,
  moduleStart,
  unittestReport,
  pytestSection,
  pytestReport,
  pytestSummary,
  nodeCrash,
  javaStack,
  dotnetStack,
  unityException,
  javascriptStack,
  chromiumLog,
  consoleError,
  viteError,
  webpackError,
  jestReport,
  vitestReport,
  nodeTapReport,
  tapeReport,
  nodeTapCrash,
  nodeSpecReport,
  minitestReport,
  rspecReport,
  phpunitReport,
  mochaReport,
  microsoftDiagnostic,
  javacError,
  goPanic,
  goCompileError,
  goTestFailure,
  rustPanic,
  rustTestOutput,
  rustCompileError,
  compilerError,
  linkerError,
  sanitizerReport,
  cppTerminate,
  cAssertion,
  shellCrashNotice,
  swiftFatalError,
  rubyException,
  loggedRubyException,
  phpError,
];
