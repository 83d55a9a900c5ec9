"""Refuse an unknown or bad parameter before any long stage starts."""

from tag_case.params import param
from tag_case.schema import Params


def main() -> None:
    param(Params)
