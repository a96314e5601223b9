"""Markdown for the scripts that write the pages of results/."""
import pathlib
import sys

from runs import results


def start_page(title: str, gridmill: pathlib.Path) -> None:
    """Says what is measured."""
    words = "bench light-small --threads 1 --budget 0 --seconds 0.01".split()
    context = results(gridmill, *words)["context"]
    script = pathlib.Path(sys.argv[0]).name
    print(f"# {title}\n\n`bench/{script}` wrote this page on {context['date'][:10]}.\n")
    print("- Build: gridmill {version}, commit {commit}, {compiler}, `{flags}`, {instruction_set}\n"
          "- Machine: {cpu} ({cpu_generation}), {num_cpus} cores, `{system}`".format(**context))


def table(title: str, method: str, *columns: str) -> None:
    print(f"measuring: {title}", file=sys.stderr)
    print(f"\n## {title}\n\n{method}\n")
    head(*columns)


def head(*columns: str) -> None:
    row(*columns)
    row("---", *["--:"] * (len(columns) - 1))


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
