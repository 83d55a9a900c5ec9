"""Make a synthetic sample from its seed."""

from pathlib import Path

from tag_case.runtime.params import param
from tag_core.samples.sample import write_sample
from tag_core.samples.settings import SampleSettings


def main(name: str) -> None:
    settings = param(SampleSettings, "samples", name)
    source, subjects = write_sample(Path("data", "samples", name), settings)
    print(f"Wrote {source}: a synthetic {settings.kind} sample with {subjects} subjects")
