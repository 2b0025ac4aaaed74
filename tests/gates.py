"""Holds builds back inside a model, so that a test meets its workers in mid-work however fast or slow they are."""

_WAIT = """{{% if execute %}}{{% for _ in range(4000) %}}
{{% if run_query("select sleep_ms(100) is null as slept from glob('{path}')") | length == 0 %}}{{% break %}}{{% endif %}}
{{% endfor %}}{{% endif %}}"""


class Gate:
    """It starts open."""

    def __init__(self, shop, model, folder):
        self._file = folder / f"{model}.closed"
        shop.override(model, lambda text: _WAIT.format(path=self._file) + text)

    def close(self):
        self._file.touch()

    def open(self):
        self._file.unlink()
