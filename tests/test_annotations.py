"""From Python 3.14 a class's annotations are read after its body has run, so its own members hide outer names."""

import ast

from autograder import paths


def hidden_names(cls):
    fields = [node for node in cls.body if isinstance(node, ast.AnnAssign)]
    members = {node.target.id for node in fields} | {
        node.name for node in cls.body if isinstance(node, ast.FunctionDef)
    }
    return members & {name.id for node in fields for name in ast.walk(node.annotation) if isinstance(name, ast.Name)}


def test_no_field_has_a_type_that_a_member_of_its_class_hides():
    files = [*paths.PACKAGE.rglob("*.py"), *paths.STUDENT.rglob("*.py")]
    nodes = (node for file in files for node in ast.walk(ast.parse(file.read_bytes())))
    assert [
        (node.name, hidden_names(node)) for node in nodes if isinstance(node, ast.ClassDef) and hidden_names(node)
    ] == []
