"""A progress bar on standard error, where that is a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from kiebitz.reports.summary import clock


@contextmanager
def progress_bar(label: str, seconds: float | None) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with each time reached. `seconds` is None for an unknown length."""
    if not sys.stderr.isatty():
        yield lambda time: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

    columns = label, BarColumn(), TaskProgressColumn(), "{task.fields[at]}", TimeRemainingColumn()
    length = f" / {clock(seconds)}" if seconds else ""
    console = Console(stderr=True)
    with Progress(
        *columns, console=console, transient=True, redirect_stdout=False, refresh_per_second=4
    ) as bar:
        task = bar.add_task(label, total=seconds, at="")
        yield lambda time: bar.update(task, completed=time, at=clock(time) + length)
