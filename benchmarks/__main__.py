"""python -m benchmarks [CASE...]: each module of `cases` has `run(bench)`, which yields lines."""

import argparse
import compileall
import importlib
import pkgutil
import secrets
import sys

from benchmarks import cases
from benchmarks.harness import ROOT
from benchmarks.table import print_table

known = [module.name for module in pkgutil.iter_modules(cases.__path__)]
parser = argparse.ArgumentParser(prog="python -m benchmarks")
parser.add_argument("cases", nargs="*", metavar="CASE", help=f"any of {', '.join(known)}")
parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
parser.add_argument("--scale", type=float, default=1.0, help="a factor for every size")
parser.add_argument("--repeats", type=int, default=3)
parser.add_argument(
    "--growth",
    action="store_true",
    help="run each case at a tenth of the size too, and show how erpclean's time grew",
)
options = vars(parser.parse_args())
names = options.pop("cases") or known
if unknown := set(names) - set(known):
    parser.error(f"no such case: {', '.join(unknown)}")


def case(name):
    # Imported as it runs, so that a missing peer fails only its own case.
    return lambda bench: importlib.import_module(f"benchmarks.cases.{name}").run(bench)


# pip compiled the peers when it installed them, as it would erpclean's wheel.
for folder in ("pipeline", "rules", "migrations", "benchmarks"):
    compileall.compile_dir(ROOT / folder, quiet=1)
sys.exit(0 if print_table({name: case(name) for name in names}, **options) else 1)
