"""Times each workload in Serrate, a hand loop and other libraries, and compares their outputs."""

import argparse
import subprocess
import sys
from pathlib import Path

from bench.peers import results, table
from bench.server import ServerError

DEFAULT_RESULTS = Path(__file__).resolve().parents[2] / "build" / "peers" / "results.json"
PASSED_THROUGH = {
    "--filter": "only workloads whose names contain this regular expression",
    "--space": "execution space: host or device",
    "--scale": "make each workload this many times as large",
    "--large-bytes": "bytes moved by the large workloads",
    "--lists": "jagged shape: number of lists",
    "--lengths": "jagged shape: a .npy file of your own list lengths",
    "--offsets": "jagged shape: a .npy file of their offsets instead",
    "--columns": "jagged shape: columns; 1 for 1-D values",
    "--longest": "jagged shape: padded length",
    "--dtype": "jagged shape: half, bfloat16, float, double, int32 or int64",
}


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a positive integer")
    return int(text)


def thread_count(text: str) -> int:
    return 0 if text == "all" else positive(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="ci/bench --peers", description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("--program", type=Path, metavar="PATH", help="the built serrate_bench; ci/bench supplies it")
    add("--python", metavar="PATH", help="use this interpreter and its packages, and install nothing")
    add("--threads", type=thread_count, action="append", metavar="N", help="or 'all'; may repeat (default: 1 and all)")
    add("--rounds", type=positive, default=5, metavar="N", help="rounds per workload (default: 5)")
    add("--everywhere", action="store_true", help="run the peers on the large and LayoutLeft workloads too")
    add("--check-options", type=Path, help=argparse.SUPPRESS)  # the program that lets ci/bench fail before it builds
    files = parser.add_mutually_exclusive_group().add_argument
    files("--json", type=Path, metavar="FILE", help="where the results go (default: build/peers/results.json)")
    files("--from", type=Path, dest="source", metavar="FILE", help="time nothing; remake the table and plots of FILE")
    add("--all", action="store_true", help="every workload, which is the default here")
    passed = parser.add_argument_group("passed to the benchmark program")
    for option, text in PASSED_THROUGH.items():
        passed.add_argument(option, dest=option, metavar="VALUE", help=text)
    arguments = parser.parse_args()
    if not arguments.program and not arguments.source:
        parser.error("give --program or --from")
    if arguments.json and arguments.json.exists() and not arguments.json.is_file():
        parser.error(f"--json takes a file, which {arguments.json} is not")
    return arguments


def program_options(arguments: argparse.Namespace) -> list[str]:
    given = {option: value for option in PASSED_THROUGH if (value := getattr(arguments, option)) is not None}
    return [word for pair in given.items() for word in pair]


def check_options(arguments: argparse.Namespace) -> int:
    most_threads = max(arguments.threads or [0])
    command = [arguments.check_options, *program_options(arguments), "--threads", str(most_threads)]
    return subprocess.run(command, check=False).returncode


def run_and_save(arguments: argparse.Namespace, file: Path) -> None:
    from bench.peers.measure import measure  # here, so that --help and --from need no NumPy

    file.parent.mkdir(parents=True, exist_ok=True)
    options = program_options(arguments)
    threads = arguments.threads or [1, 0]
    unfinished = file.with_name(file.name + ".unfinished")  # so that a run that is stopped loses no earlier results
    measure(arguments.program.absolute(), options, threads, arguments.rounds, arguments.everywhere, unfinished)
    unfinished.replace(file)


def report(file: Path) -> int:
    loaded = results.load(file)
    text = table.markdown(loaded)
    print(text)
    written = [file.with_name(f"{file.stem}.md")]
    results.write_whole(written[0], text)
    try:
        from bench.peers import plots
    except ImportError as error:
        print(f"The plots are left out: {error}", file=sys.stderr)
    else:
        written += plots.draw(loaded, file)
    print(f"From {file}, wrote {', '.join(path.name for path in written)} beside it.", file=sys.stderr)
    if results.forms_with_status(loaded, "differs"):
        print("A peer's output differs from Serrate's without an explanation; see above.", file=sys.stderr)
        return 1
    return 0


def main() -> int:
    arguments = parse_arguments()
    if arguments.check_options:
        return check_options(arguments)
    file = arguments.source or arguments.json or DEFAULT_RESULTS
    try:
        if not arguments.source:
            run_and_save(arguments, file)
        return report(file)
    except (ServerError, results.ResultsError, OSError, ModuleNotFoundError) as error:
        print(f"bench-peers: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
