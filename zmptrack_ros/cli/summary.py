"""A run's figures on stdout."""

import json
import math
from collections.abc import Mapping

from rich import box
from rich.console import Console
from rich.markup import escape
from rich.table import Table

ROWS = {
    "trials": ("Trials", "{:d}"),
    "success_rate": ("Stayed up", "{:.0%}"),
    "completed_rate": ("Completed", "{:.0%}"),
    "local_rmse_cm": ("Local RMSE", "{:.1f} cm"),
    "slip_rms_cm_s": ("Slip RMS", "{:.1f} cm/s"),
    "zmp_margin_p10_cm": ("ZMP margin P10", "{:.1f} cm"),
    "progress_error_m_s": ("Progress error", "{:.2f} m/s"),
    "heading_error_deg": ("Heading error", "{:.1f}°"),
    "solve_ms_mean": ("Solve time, mean", "{:.2f} ms"),
    "solve_ms_p95": ("Solve time, P95", "{:.2f} ms"),
    "timeout_rate": ("Updates over 5 ms", "{:.1%}"),
    "solver_failure_rate": ("Updates with no step", "{:.1%}"),
}


def print_summary(title: str, summary: Mapping[str, float], as_json: bool) -> None:
    if as_json:
        # JSON has no NaN.
        print(json.dumps({name: value if math.isfinite(value) else None for name, value in summary.items()}))
        return
    table = Table(escape(title), "", box=box.SIMPLE_HEAD)
    table.columns[1].justify = "right"
    for name, (label, form) in ROWS.items():
        table.add_row(label, form.format(summary[name]))
    Console().print(table)
