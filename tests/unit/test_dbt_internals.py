"""Each use of dbt's private API, so that a release of dbt that changes one fails here by name."""

import pickle
from argparse import Namespace
from pathlib import Path

import pytest
from dbt.adapters.duckdb.environments.local import LocalEnvironment
from dbt.adapters.duckdb.impl import DuckDBAdapter
from dbt.compilation import Compiler
from dbt.context.macros import MacroNamespace
from dbt.context.manifest import ManifestContext
from dbt.context.providers import ModelConfiguredVar, generate_runtime_model_context
from dbt.plugins.manager import PluginManager
from dbt.task.build import BuildTask
from dbt_common.behavior_flags import BehaviorFlagRendered
from dbt_common.clients.jinja import get_template
from dbt_common.events.base_types import EventLevel
from dbt_common.events.event_manager import EventManager
from dbt_common.events.types import Note

from footfall.dbt import internals
from footfall.dbt.build import Build
from footfall.dbt.builder import Builder
from footfall.dbt.internals import speed_up
from footfall.dbt.parsing import arguments_for, parse
from footfall.dbt.project import Project
from footfall.dbt.scope import Scope
from footfall.storage.worker import Worker
from footfall.workspace import Workspace


def test_a_template_is_compiled_once_and_rendered_with_each_builds_values():
    speed_up()
    source = "{{ rows }}"
    first, second = get_template(source, {"rows": 1}), get_template(source, {"rows": 2})
    assert first.root_render_func.__code__ is second.root_render_func.__code__
    assert (first.render({"rows": 1}), second.render({"rows": 2})) == ("1", "2")
    assert get_template(source, {}, native=True).render({"rows": [3]}) == [3]


def test_a_compiled_template_is_kept_for_other_processes_unless_it_is_a_value_of_yaml(tmp_path, monkeypatch):
    speed_up()
    monkeypatch.setattr(internals, "user_cache", lambda name: tmp_path / name)
    get_template("{{ 'secret' }}", {}, native=True)
    get_template("{{ 6 * 7 }} kept", {})
    assert len(list(tmp_path.glob("templates/*"))) == 1
    internals._code_of.cache_clear()
    monkeypatch.setattr(internals, "_plain_compile", None)
    assert get_template("{{ 6 * 7 }} kept", {}).render({}) == "42 kept"


def test_an_inline_query_is_not_kept(tmp_path, monkeypatch):
    speed_up()
    monkeypatch.setattr(internals, "user_cache", lambda name: tmp_path / name)
    query = "from {{ 'dim_contacts' }} where email = 'jane@example.com'"
    monkeypatch.setattr(internals, "get_flags", lambda: Namespace(INLINE=query))
    assert get_template(query, {}).render({}) == "from dim_contacts where email = 'jane@example.com'"
    assert not list(tmp_path.glob("templates/*"))


def test_nodes_share_their_macros_and_each_call_sees_its_own_node(tmp_path):
    workspace = Workspace(tmp_path)
    with Worker(workspace, "test") as worker:
        builder = Builder(worker)
        with builder.run(Scope.empty(workspace), [builder.graph.named("metric_definitions")]):
            dbt = internals.Invocation()
            nodes = [dbt.manifest.nodes[f"model.footfall.{name}"] for name in ("fct_sessions", "traffic_daily")]
            contexts = [generate_runtime_model_context(node, dbt._adapter.config, dbt.manifest) for node in nodes]
            assert contexts[0]["get_where_subquery"] is contexts[1]["get_where_subquery"]
            for node, context in zip(nodes, contexts, strict=True):
                script = get_template("{{ dbt.py_script_postfix(model) }}", context)
                assert f'identifier = "{node.name}"' in script.render(context)


@pytest.mark.parametrize(
    ("caller", "name"),
    [
        (DuckDBAdapter.pre_model_hook, "_clean_up_temp_relation_for_incremental"),
        (DuckDBAdapter.pre_model_hook, "_acquire_foreign_key_lock"),
        (LocalEnvironment.checkpoint, "_is_native_file_database"),
        (ModelConfiguredVar._generate_merged, "IsFQNResource"),
        (BuildTask.before_run, "create_schemas"),
        (Compiler._write_node, "write_node"),
    ],
)
def test_dbt_still_uses_what_is_replaced_to_save_time(caller, name):
    assert name in caller.__code__.co_names


def test_dbt_asks_the_patched_functions_for_its_plugins_and_for_a_flags_source():
    speed_up()
    assert PluginManager.get_prefixed_modules() is PluginManager.get_prefixed_modules()
    flag = BehaviorFlagRendered({"name": "x", "default": False, "description": "y"}, {})
    assert flag._behavior_change_event.flag_source == "dbt"


def test_a_context_holds_each_macro_that_dbt_would_look_up():
    speed_up()
    context = object.__new__(ManifestContext)
    context._ctx, context._context_members_ = {}, {}
    context.namespace = MacroNamespace({"a": 1, "b": 1}, {"a": 2}, {"b": 3, "c": 3}, {"c": {}})
    assert context.to_dict().items() >= dict(context.namespace).items()
    assert [context.to_dict()[name] for name in "abc"] == [2, 1, {}]


def test_with_no_log_only_warnings_are_worded():
    speed_up()
    manager, heard, note = EventManager(), [], Note(msg="unheard")
    manager.add_callback(lambda event: heard.append(event.info.msg))
    manager.fire_event(note)
    manager.fire_event(Note(msg="warned"), level=EventLevel.WARN)
    assert heard == ["warned"]
    assert "pb_msg" not in vars(note)
    assert note.message() == "unheard"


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
            assert (dbt.folder, dbt.vars, dbt.build) == (Project.of(workspace).folder, {}, build)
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


def test_the_exception_behind_a_failed_model_is_caught(tmp_path):
    (tmp_path / "footfall.toml").write_text('[traffic.dimensions.x]\nkey = "no_such_column"')
    workspace = Workspace(tmp_path)
    folder, manifest, graph = parse(Project.of(workspace))
    build, arguments = Build(graph, Scope.empty(workspace), tmp_path), arguments_for(folder, tmp_path)
    with internals.dbt_build(manifest, [graph.named("traffic_daily").id], arguments, build) as (_, raised):
        assert ["no_such_column" in str(error) for error in raised] == [True]
