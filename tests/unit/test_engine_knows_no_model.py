"""What the engine needs to know of a model, the model declares."""

import re

import pytest

from footfall.dbt.current import current_graph
from footfall.workspace import Workspace
from helpers import ROOT

ENGINE = [ROOT / "orchestration/footfall" / name for name in ("dbt", "processing", "ledger", "storage")]


@pytest.fixture
def models(tmp_path):
    return current_graph(Workspace(tmp_path)).where(lambda node: node.kind != "test")


def test_no_file_of_the_engine_names_a_model(models):
    files = [path for folder in ENGINE for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc"]
    words = {word for path in files for word in re.findall(r"\w+", path.read_text())}
    assert "queue_stale_work" in words
    assert words & {node.name for node in models} == set()


def test_each_model_declares_the_settings_that_it_reads(models):
    assert {node.name: node.settings for node in models if node.settings != node.meta.get("settings", [])} == {}
    assert "traffic.dimensions" in next(node for node in models if node.name == "traffic_daily").settings
