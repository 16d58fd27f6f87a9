"""Starts Ren'Py's sample game. Debian 12's Ren'Py builds syntax trees that its Python refuses, so they are mended."""

import ast
import builtins
import runpy
import sys
from typing import Any

ENGINE = "/usr/share/games/renpy"
strict_compile = builtins.compile


def lenient_compile(source: Any, *rest: Any, **options: Any) -> Any:
    for node in ast.walk(source) if isinstance(source, ast.AST) else ():
        if hasattr(node, "lineno"):
            vars(node).update(end_lineno=node.lineno, col_offset=0, end_col_offset=0)
    return strict_compile(source, *rest, **options)


builtins.compile = lenient_compile
sys.argv = [f"{ENGINE}/renpy.py", f"{ENGINE}/the_question"]
sys.path.insert(0, ENGINE)
runpy.run_path(sys.argv[0], run_name="__main__")
