"""Each use of dbt's private API, so that a release of dbt that changes one fails here by name."""

import pickle
from pathlib import Path

import pytest
from dbt.compilation import Linker
from dbt.context.macros import MacroNamespace
from dbt.context.manifest import ManifestContext
from dbt.events.types import CatchableExceptionOnRun, NodeStart
from dbt.graph.selector_methods import QualifiedNameSelectorMethod
from dbt.plugins.manager import PluginManager
from dbt_common.behavior_flags import BehaviorFlagRendered
from dbt_common.clients.jinja import get_template
from dbt_common.events.event_manager import EventManager

from footfall.dbt import internals
from footfall.dbt.builder import Builder
from footfall.dbt.internals import install_caches
from footfall.dbt.parsing import parse
from footfall.dbt.project import Project
from footfall.dbt.scope import Scope
from footfall.storage.worker import Worker
from footfall.workspace import Workspace


def test_a_template_is_compiled_once_and_rendered_with_each_builds_values():
    install_caches()
    source = "{{ rows }}"
    first, second = get_template(source, {"rows": 1}), get_template(source, {"rows": 2})
    assert first.root_render_func.__code__ is second.root_render_func.__code__
    assert (first.render({"rows": 1}), second.render({"rows": 2})) == ("1", "2")
    assert get_template(source, {}, native=True).render({"rows": [3]}) == [3]


def test_a_selector_matches_only_its_own_node():
    install_caches()
    matches = QualifiedNameSelectorMethod(None, None, []).node_is_match
    found = [matches("shop.marts.orders", ["shop", "marts", name], False) for name in ("orders", "visits", "orders")]
    assert found == [True, False, True]


def test_dbt_asks_the_patched_functions_for_its_plugins_and_for_a_flags_source():
    install_caches()
    assert PluginManager.get_prefixed_modules() is PluginManager.get_prefixed_modules()
    flag = BehaviorFlagRendered({"name": "x", "default": False, "description": "y"}, {})
    assert flag._behavior_change_event.flag_source == "dbt"


def test_a_context_holds_each_macro_that_dbt_would_look_up():
    install_caches()
    context = object.__new__(ManifestContext)
    context._ctx, context._context_members_ = {}, {}
    context.namespace = MacroNamespace({"a": 1, "b": 1}, {"a": 2}, {"b": 3, "c": 3}, {"c": {}})
    assert context.to_dict().items() >= dict(context.namespace).items()
    assert [context.to_dict()[name] for name in "abc"] == [2, 1, {}]


def test_with_no_log_failures_are_still_announced_and_the_graph_is_not_summarized():
    install_caches()
    manager, heard = EventManager(), []
    manager.add_callback(lambda event: heard.append(event.info.name))
    manager.fire_event(NodeStart())
    manager.fire_event(CatchableExceptionOnRun())
    assert heard == ["CatchableExceptionOnRun"]
    assert "get_graph_summary" in internals.Compiler.compile.__code__.co_names
    assert Linker().get_graph_summary(None) == {}


def test_a_manifest_is_whole_after_pickling_its_contents(tmp_path):
    manifest = parse(Project.of(Workspace(tmp_path))).manifest
    copy = internals.manifest_of(pickle.loads(pickle.dumps(internals.contents_of(manifest))))
    assert copy.ref_lookup.find("fct_sessions", None, None, copy).unique_id == "model.footfall.fct_sessions"
    assert copy.nodes.keys() == manifest.nodes.keys()


def test_a_plugin_learns_the_invocation_and_a_reset_leaves_nothing_of_it(tmp_path):
    workspace = Workspace(tmp_path)
    with Worker(workspace, "test") as worker:
        builder = Builder(worker)
        with builder.run(Scope.empty(workspace), [builder.graph.named("metric_definitions")]) as (build, _):
            dbt = internals.Invocation()
            assert (dbt.selected, dbt.builds, dbt.stores) == ({"model.footfall.metric_definitions"}, True, True)
            assert (dbt.folder, dbt.vars) == (Project.of(workspace).folder, {})
            assert '"collection"."experience_definitions"' in dbt.compile(
                "model.footfall.export_experience_definitions"
            )
            seed = dbt.manifest.nodes["seed.footfall.order_statuses"]
            assert internals.seed_file(seed) == Path(dbt.folder, "seeds/order_statuses.csv")
            assert dbt.seed_columns(seed)["is_exact"].lower() == "boolean"
            built = dbt.manifest.nodes["model.footfall.metric_definitions"]
            assert built.compiled
    assert (built.compiled, built.compiled_code) == (False, None)
    with pytest.raises(Exception, match="closed"):
        build.db.execute("from metric_definitions")


def test_the_exception_behind_a_failed_model_is_caught_from_dbts_events(tmp_path):
    (tmp_path / "footfall.toml").write_text('[traffic.dimensions.x]\nkey = "no_such_column"')
    workspace = Workspace(tmp_path)
    with Worker(workspace, "test") as worker:
        builder = Builder(worker)
        with builder.run(Scope.empty(workspace), [builder.graph.named("traffic_daily")]) as (_, outcome):
            assert ["no_such_column" in str(error) for error in outcome.raised] == [True]
