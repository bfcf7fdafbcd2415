import ast
import os
import subprocess
import sys
import zipfile
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1]
UNIX_ONLY = {"fcntl", "grp", "posix", "pty", "pwd", "resource", "syslog", "termios", "tty"}


def test_a_wheel_holds_the_whole_package_and_lays_out_the_course(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=PROJECT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(installed := tmp_path / "paquets é")
    own = (path for path in (PROJECT / "tot_lab").rglob("*") if path.is_file() and path.suffix != ".pyc")
    assert [path for path in own if not (installed / path.relative_to(PROJECT)).is_file()] == []
    code = "from tot_lab.launch import start; assert 'paquets' in str(start.material()); start.copy_course(None)"
    subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, check=True, env=os.environ | {"PYTHONPATH": str(installed)}
    )
    laid_out = {part.name: len(list(part.iterdir())) for part in (tmp_path / "tot-lab-course").iterdir()}
    assert laid_out == {part: len(list((PROJECT / part).glob("[!._]*"))) for part in ("notebooks", "exercises", "docs")}


def run_on_windows(node):
    if isinstance(node, ast.If) and ast.unparse(node.test) == "sys.platform == 'linux'":
        children = node.orelse
    else:
        children = ast.iter_child_nodes(node)
    yield node
    for child in children:
        yield from run_on_windows(child)


def test_no_module_imports_what_windows_lacks():
    for path in (PROJECT / "tot_lab").rglob("*.py"):
        for node in run_on_windows(ast.parse(path.read_bytes())):
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            assert not UNIX_ONLY & {*names, getattr(node, "module", None)}, path
