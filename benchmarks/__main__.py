import argparse
from importlib import import_module
from pathlib import Path

PARTS = ("typing_speed", "wide_typing", "pages", "library", "commands", "full_room", "memory")

parser = argparse.ArgumentParser(prog="make bench ARGS=", description="Time the playground.")
parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
parser.add_argument("--peer", metavar="URL", help="another playground, already set to GPT-2")
parser.add_argument("--peer-count", default="h3", metavar="CSS", help="where it shows its count")
parser.add_argument("--prose", type=Path, metavar="FILE", help="English text to type into")
parser.add_argument("--seconds", type=int, default=120, help="how long the full room types")
arguments = parser.parse_args()
if unknown := set(arguments.parts).difference(PARTS):
    parser.error(f"there is no part {unknown.pop()}")
for part in arguments.parts or PARTS:
    print(f"\n## {part.replace('_', ' ')}\n", flush=True)
    import_module(f"benchmarks.{part}").run(arguments)
