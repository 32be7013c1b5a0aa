import subprocess
import sys
from pathlib import Path


def test_the_demo_ends_with_a_proved_optimum_and_a_picture(cli):
    result = cli("demo", "--json").json
    assert result["optimal"] and result["valid"] and result["overlap"] == 1 and Path(result["plot"]).is_file()


def test_help_imports_nothing_heavy():
    script = "import atexit, sys; from planted.cli.main import main\n"
    script += "atexit.register(lambda: print({'numpy', 'numba', 'rich'} & set(sys.modules))); main(['--help'])"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.endswith("set()\n")
