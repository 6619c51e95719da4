"""The two pages about settings stay true."""

import inspect
import re
from pathlib import Path

from teachers_aid.checks import delegation as subagent_checks
from teachers_aid.conf import Config, EntityConfig, UploadsConfig
from tests.test_hosts.shapes import QUIZZES
from tests.test_hosts.site import suggest_settings
from tests.test_hosts.test_checks import ERRORS, WARNINGS

DOCS = Path(__file__).parents[2] / "docs"


def test_the_samples_run(db, use, django_user_model):
    page, samples, suggested = (DOCS / "your-own-models.md").read_text("utf-8"), {}, {}
    for sample in re.findall(r"```python\n(.*?)```", page, re.S):
        exec(sample, samples)
    exec(suggest_settings(["quizzes"]), suggested)
    use(QUIZZES.but(settings=samples["TEACHERS_AID"]))

    assert samples["TEACHERS_AID"] == suggested["TEACHERS_AID"]
    samples["test_teachers_aid_is_safe_here"](django_user_model)


def test_the_reference_has_every_key_and_check():
    listed = re.findall(
        r'^\| `(?:UPLOADS\[")?(\w+)', (DOCS / "settings.md").read_text("utf-8"), re.M
    )
    keys = {*Config.model_fields, *UploadsConfig.model_fields, *EntityConfig.model_fields}
    checks = {code for _, code, _ in (ERRORS | WARNINGS).values()}
    checks.update(re.findall(r'id="teachers_aid\.(\w+)"', inspect.getsource(subagent_checks)))

    assert set(listed) == keys - {"UPLOADS"} | checks
