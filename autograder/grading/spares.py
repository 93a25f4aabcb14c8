"""The parts of the solution that stand in for a student's broken ones in a retry."""

import ast
from functools import cache

from autograder import paths
from autograder.harness.contract import HEADERS
from autograder.harness.session import Spare
from autograder.harness.worker.modules import statements


@cache
def spare(parts: frozenset[str]) -> Spare:
    """The solution without the other parts' methods, so that a retry cannot borrow the one that it checks."""
    tree = ast.parse((paths.SOLUTION / "cluster.py").read_bytes())
    withheld = {name.rpartition(".")[2] for part in HEADERS.keys() - parts for name in HEADERS[part]}
    for node in tree.body:
        if isinstance(node, ast.ClassDef):
            node.body = [member for member in node.body if getattr(member, "name", "") not in withheld]
    return Spare(tuple(statement["code"] for statement in statements("cluster.py", ast.unparse(tree))))
