"""Refuse an unknown or bad parameter before any long stage starts."""

from tag_case.runtime.params import param
from tag_case.setup.schema import Params


def main() -> None:
    param(Params)
