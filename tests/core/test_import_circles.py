"""No module imports itself by way of others, even inside a function or only for its types."""

import ast

import networkx as nx
import pytest

from blanketbench.core.locations import PACKAGE


def import_graph(package):
    sources = {
        ".".join(path.relative_to(package.parent).with_suffix("").parts): path
        for path in package.rglob("*.py")
    }
    graph = nx.DiGraph()
    for module, path in sources.items():
        for names in imports(path, module.split(".")):
            files = (file for name in names for file in (name, f"{name}.__init__"))
            if imported := next((file for file in files if file in sources), None):
                graph.add_edge(module, imported)
    return graph


def imports(path, module):
    """For each imported name, the modules that it may stand for, the more specific first."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from ([alias.name] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            home = ".".join(filter(None, [*module[: -node.level], node.module]))
            yield from ([f"{home}.{alias.name}", home] for alias in node.names)


def test_the_modules_have_no_circle():
    graph = import_graph(PACKAGE)
    assert graph.has_edge("blanketbench.posterior.fit", "blanketbench.posterior.posterior")
    assert list(nx.simple_cycles(graph)) == []


@pytest.mark.parametrize("back", ["import pack.a", "from pack import a", "from .a import thing"])
def test_a_late_import_closes_a_circle(tmp_path, back):
    package = tmp_path / "pack"
    package.mkdir()
    (package / "a.py").write_text("from pack.b import late")
    (package / "b.py").write_text(f"def late():\n    {back}")
    assert set(import_graph(package).edges) == {("pack.a", "pack.b"), ("pack.b", "pack.a")}
