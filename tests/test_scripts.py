import ast
from pathlib import Path

SCRIPTS = Path(__file__).parents[1] / "workflow/scripts"


def test_scripts_load_condas_cpp_library_before_torch_can_load_the_systems():
    """The other order fails only with PyPI's torch, which the tests do not install."""
    with_torch = {}
    for script in SCRIPTS.glob("*.py"):
        statements = ast.parse(script.read_text()).body
        names = [node.names[0].name for node in statements if isinstance(node, ast.Import)]
        if "torch" in names:
            with_torch[script.stem] = names[: names.index("torch")]
    assert {"train", "embed"} <= with_torch.keys()
    assert all("pyarrow" in earlier for earlier in with_torch.values()), with_torch
