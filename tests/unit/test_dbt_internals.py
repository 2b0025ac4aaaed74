"""What is kept between dbt's invocations changes none of their answers."""

from dbt.graph.selector_methods import QualifiedNameSelectorMethod
from dbt_common.clients.jinja import get_template

from footfall.dbt.internals import install_caches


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
