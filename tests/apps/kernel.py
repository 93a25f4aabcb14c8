"""A Jupyter kernel in a student's folder, for the notebook's tests, proof and timings."""

import os
import time
from contextlib import contextmanager
from dataclasses import dataclass, field


@dataclass
class Shown:
    """What a cell has shown so far."""

    text: str = ""
    pictures: int = 0
    kinds: set = field(default_factory=set)
    status: str = ""
    seconds: float = 0


def code_cells(folder):
    import nbformat

    notebook = nbformat.read(folder / "lab.ipynb", 4)
    nbformat.validate(notebook)
    return [cell.source for cell in notebook.cells if cell.cell_type == "code"]


@contextmanager
def kernel_in(folder):
    """Give a function that runs a cell. It presses the stop button once stop_when(shown) holds, and types `typed`."""
    from jupyter_client.manager import start_new_kernel

    # The kernel must find the students' checker and not ours, and its first cell must fetch nothing.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    environment |= {"PIP_NO_INDEX": "1", "OPENBLAS_NUM_THREADS": "1"}
    manager, client = start_new_kernel(cwd=str(folder), env=environment)

    def execute(source, stop_when=None, typed=()):
        shown, began, answers = Shown(), time.perf_counter(), iter(typed)

        def on_output(message):
            nonlocal stop_when
            kind, content = message["msg_type"], message["content"]
            if kind in ("stream", "error", "display_data", "execute_result"):
                data = content.get("data", {})
                shown.text += content.get("text", "") + content.get("evalue", "") + data.get("text/plain", "")
                shown.pictures += "image/png" in data
                shown.kinds.add(kind)
                shown.seconds = time.perf_counter() - began
                if stop_when and stop_when(shown):
                    stop_when = None
                    manager.interrupt_kernel()

        hooks = {"output_hook": on_output, "stdin_hook": lambda _: client.input(next(answers))}
        reply = client.execute_interactive(source, allow_stdin=bool(typed), stop_on_error=False, timeout=180, **hooks)
        shown.status, shown.seconds = reply["content"]["status"], time.perf_counter() - began
        return shown

    try:
        yield execute
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
