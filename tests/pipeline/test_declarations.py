import ast

import pytest
import yaml
from pydantic import BaseModel

from tag_case.setup.schema import Params
from tests.imports import ROOT, all_imports, direct_imports

STAGES = {
    name: stage.get("do", stage)
    for name, stage in yaml.safe_load((ROOT / "dvc.yaml").read_text())["stages"].items()
    if name != "link"  # it runs no Python
}
STEPS = [
    *[
        "base",
        "samples",
        "read",
        "extract",
        "parse",
        "graph",
        "centrality",
        "brokers",
        "embed",
        "llm",
        "evidence",
    ],
    *["train", "rank", "calibrate", "search", "review", "report", "evaluate", "studies"],
]
# The `parse` section of params.yaml also governs reading.
FROM_LATER_STEPS = {"tag_core/parse/settings.py"}


@pytest.mark.parametrize("name", STAGES)
def test_a_stage_depends_on_the_code_that_it_imports_and_no_other(name):
    script = f"stages/{STAGES[name]['cmd'].split()[3]}.py"
    declared = {dep for dep in STAGES[name]["deps"] if dep.startswith(("stages/", "tag_"))} - {"stages/run"}
    covers = {
        (dep, file) for dep in declared for file in all_imports(script) if f"{file}/".startswith(f"{dep}/")
    }
    assert {file for _, file in covers} == all_imports(script)
    assert {dep for dep, _ in covers} == declared


def test_package_files_hold_no_code_so_no_stage_depends_on_them():
    for file in ROOT.glob("tag_*/**/__init__.py"):
        assert len(ast.parse(file.read_text()).body) == 1, file


def test_a_step_imports_only_from_steps_before_it():
    for place, step in enumerate(STEPS):
        later = ("stages/", "tag_case/", *(f"tag_core/{other}/" for other in STEPS[place + 1 :]))
        for file in ROOT.glob(f"tag_core/{step}/**/*.py"):
            imported = direct_imports(str(file.relative_to(ROOT))) - FROM_LATER_STEPS
            assert not [name for name in imported if name.startswith(later)], file


def test_params_yaml_spells_out_the_librarys_defaults():
    def check(settings):
        assert settings == type(settings)() and settings.model_fields_set == set(type(settings).model_fields)
        for _, inner in settings:
            if isinstance(inner, BaseModel):
                check(inner)

    for _, section in Params.model_validate(yaml.safe_load((ROOT / "params.yaml").read_text())):
        if isinstance(section, BaseModel):
            check(section)
