"""Keeps the pytest plugin that writes the report which Tracefix asks for, and reads the results from."""

from __future__ import annotations

from tracefix_imports import after_import

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType


def _keep_report_plugin(module: ModuleType) -> None:
    """`-p no:junitxml` may come from the command, a variable or any config file, and each passes through here."""
    consider = module.PytestPluginManager.consider_pluginarg

    def consider_others(self: object, argument: str) -> None:
        if argument != "no:junitxml":
            consider(self, argument)

    module.PytestPluginManager.consider_pluginarg = consider_others


def install() -> None:
    after_import("_pytest.config", _keep_report_plugin)
