"""The metrics, which the pages share with the terminal."""

from footfall.analysis.metrics import Metric, Metrics, metrics_of, select_list

__all__ = ["Metric", "Metrics", "metrics_of", "select_list"]
