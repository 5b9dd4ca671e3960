"""The `speechsyntax` command. Each subcommand imports what it needs, so that all start quickly."""

import argparse
import logging
import os
import shutil
import sys
from pathlib import Path

from speechsyntax.config.errors import UserError, some_of
from speechsyntax.config.schema import Config, Corpus, Gan, Trimming
from speechsyntax.corpora.roles import ROLES, not_a_role

PROFILE = Path("workflow/profiles/slurm")


def init(arguments: argparse.Namespace) -> None:
    from speechsyntax.store.layout import WORKSPACE

    names = ["Snakefile", "config.yaml", "profiles"]
    names += [f"workflow/{name}" for name in ("presets", "profiles", "schemas")]
    folder: Path = arguments.folder
    if taken := [name for name in names if (folder / name).exists()]:
        raise UserError(f"{folder}: already has {', '.join(taken)}. Choose another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    for name in names:
        copy = shutil.copytree if (WORKSPACE / name).is_dir() else shutil.copyfile
        copy(WORKSPACE / name, folder / name)
    print(f"In {folder}, run: snakemake --cores 8 results/figure1.pdf", file=sys.stderr)


def segments(arguments: argparse.Namespace) -> None:
    from speechsyntax.corpora.kando_rule import OVERRULED, is_overruled
    from speechsyntax.corpora.preview import preview

    trimming = Trimming(
        tuple(arguments.roles),
        arguments.min_seconds,
        arguments.max_seconds,
        not arguments.drop_overlap,
        arguments.rule,
    )
    if trimming.rule == "kando" and is_overruled(trimming):
        raise UserError(f"--rule: {OVERRULED}")
    corpus = Corpus(
        trimming=trimming,
        speech=arguments.speech,
        speakers=dict(arguments.speakers),
        addressees=tuple(arguments.addressees),
        pauses=None if arguments.pauses is None else tuple(arguments.pauses),
    )
    preview(arguments.path, corpus)


def _label_and_role(typed: str) -> tuple[str, str]:
    label, _, role = typed.rpartition("=")
    if not label or role.casefold() not in ROLES:
        raise argparse.ArgumentTypeError(not_a_role(role) if label else "write LABEL=ROLE")
    return label, role


def evaluate(arguments: argparse.Namespace) -> None:
    from speechsyntax.evaluation import accuracy
    from speechsyntax.io.tables import write_table

    options = arguments.clusters, arguments.subset, arguments.benchmark
    write_table(accuracy.evaluate(arguments.gold, arguments.scores, *options), sys.stdout)


def audit(arguments: argparse.Namespace) -> None:
    from speechsyntax.report import audit

    audit.audit(
        arguments.gold,
        arguments.scores,
        arguments.controls,
        arguments.stimuli,
        arguments.out,
        arguments.clusters,
        arguments.subset,
        arguments.benchmark,
        arguments.along,
    )


def verify(arguments: argparse.Namespace) -> None:
    from speechsyntax.report import verify

    verify.verify(arguments.supplement)


def voice(arguments: argparse.Namespace) -> None:
    from speechsyntax.io.machine import usable_cores
    from speechsyntax.sources.pretrained import fetch_voice
    from speechsyntax.sources.voices import Voice
    from speechsyntax.stimuli.pairs import read_pairs
    from speechsyntax.stimuli.voicing import voice_pairs

    if arguments.folder.exists() and any(arguments.folder.iterdir()):
        raise UserError(f"{arguments.folder}: is not empty. Choose a new folder.")
    pairs = read_pairs(arguments.table)  # a faulty table is named before any voice is fetched
    models = [
        Path(v) if v.endswith(".onnx") else fetch_voice(v) for v in dict.fromkeys(arguments.voices)
    ]
    voices = [Voice(model.stem, model, threads=1) for model in models]
    voice_pairs(pairs, voices, arguments.folder, usable_cores())


def transcribe(arguments: argparse.Namespace) -> None:
    from speechsyntax.gan.listening.any_audio import transcribe_files
    from speechsyntax.io.tables import write_table

    listeners = arguments.recogniser, arguments.language
    table = transcribe_files(arguments.recordings, arguments.words, arguments.audio, *listeners)
    write_table(table, sys.stdout)


def _config(arguments: argparse.Namespace) -> tuple[Config, list[Path]]:
    """As Snakemake would find it, and the files that it is from. Changes to the working folder."""
    from speechsyntax.config.loading import merged
    from speechsyntax.plan.config import load_config

    files = [Path("config.yaml"), *arguments.configfile]
    if arguments.directory:
        there = arguments.directory / "config.yaml"
        files = [file.resolve() for file in (there if there.exists() else files[0], *files[1:])]
        os.chdir(arguments.directory)
    return load_config(merged(files), files), files


def doctor(arguments: argparse.Namespace) -> None:
    from speechsyntax.doctor.checkup import checkup
    from speechsyntax.doctor.jobs import DryRun

    def in_workspace(path: Path) -> Path:
        """With --directory, that folder's own if it has one."""
        inside = Path(arguments.directory or "", path)
        return (inside if inside.exists() else path).resolve()

    logging.getLogger("speechsyntax").setLevel(logging.ERROR)  # the findings say it all
    profile = arguments.profile.resolve() if arguments.profile else in_workspace(PROFILE)
    snakefile = in_workspace(Path("Snakefile"))
    config, (_, *overlays) = _config(arguments)
    run, problems = DryRun(snakefile, overlays, arguments.targets), 0
    for finding in checkup(config, run, profile, arguments.seconds):
        print(finding, flush=True)
        problems += finding.verdict == "PROBLEM"
    if problems:
        raise UserError(f"Found {problems} problem(s) to mend before a run.")


def runs(arguments: argparse.Namespace) -> None:
    import pandas as pd

    from speechsyntax.io.tables import write_table
    from speechsyntax.plan.studies import Plan
    from speechsyntax.store.stored_runs import remove, stored_runs

    config, files = _config(arguments)
    found = stored_runs(Plan(config).steps.values())
    if not arguments.remove_unused:
        columns = ["folder", "status", "finished", "megabytes", "settings"]
        write_table(pd.DataFrame(map(vars, found), columns=columns), sys.stdout)
        return
    unused = [run for run in found if run.status == "unused"]
    print("".join(f"{run.folder}\n" for run in unused), end="")
    amount = f"{len(unused)} folders, {sum(run.megabytes for run in unused):,.0f} MB"
    if unused and not arguments.yes:
        question = f"Not used by {' with '.join(map(str, files))}: {amount}. Remove? [y/N] "
        if not sys.stdin.isatty() or input(question).lower() not in ("y", "yes"):
            raise UserError(f"Nothing was removed. Add --yes to remove these {amount}.")
    for run in unused:
        remove(run)
    print(f"Removed {amount}.", file=sys.stderr)
    if earlier := [run for run in found if run.status == "earlier"]:
        places = sorted({str(run.results) for run in earlier})
        print(
            f"Kept {len(earlier)} folders for the results in {some_of(places)}. "
            "Delete those results to let them go.",
            file=sys.stderr,
        )


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "speechsyntax", description="Can syntax be learned from raw speech?"
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    command = commands.add_parser("init", help="make a folder in which snakemake runs the workflow")
    command.add_argument("folder", type=Path)
    command.set_defaults(run=init)

    command = commands.add_parser("segments", help="list the utterances that a corpus would keep")
    command.add_argument(
        "path",
        type=Path,
        help="a .cha, .eaf, .TextGrid, .rttm or .csv file, or a folder; no media is needed",
    )
    command.add_argument(
        "--speakers",
        nargs="+",
        type=_label_and_role,
        default=[],
        metavar="LABEL=ROLE",
        help="who your own labels are, as in Anna=Adult Tom=Child",
    )
    command.add_argument(
        "--speech", choices=["child-directed", "overheard"], help="by annotated addressee"
    )
    command.add_argument("--addressees", nargs="+", default=[], help="the codes to keep instead")
    command.add_argument("--pauses", nargs="*", metavar="TEXT", help="what marks a pause, if any")
    command.add_argument(
        "--rule", choices=["ours", "kando"], default="ours", help="for choosing CHAT's utterances"
    )
    command.add_argument("--roles", nargs="+", default=Trimming.roles, help="default: adults")
    command.add_argument("--min-seconds", type=float, default=Trimming.min_seconds)
    command.add_argument("--max-seconds", type=float, default=Trimming.max_seconds)
    command.add_argument("--drop-overlap", action="store_true", help="drop what overlaps a child")
    command.set_defaults(run=segments)

    command = commands.add_parser("evaluate", help="accuracy of a score file on a BabySLM task")
    command.add_argument("gold", type=Path, help="gold.csv")
    command.add_argument("scores", type=Path, help="a line 'name score' for each stimulus")
    _add_pair_options(command)
    command.set_defaults(run=evaluate)

    command = commands.add_parser("audit", help="tables, verdicts and a report from score files")
    command.add_argument("gold", type=Path, help="gold.csv, which lists the pairs")
    command.add_argument("scores", nargs="+", help="each model's score file, as FILE or NAME=FILE")
    command.add_argument("--out", type=Path, required=True, metavar="DIR", help="for the results")
    command.add_argument(
        "--stimuli",
        type=Path,
        metavar="DIR",
        help="the audio; adds the controls that need no corpus",
    )
    command.add_argument(
        "--controls", nargs="+", default=[], metavar="FILE", help="score files of your own controls"
    )
    command.add_argument(
        "--along",
        metavar="AXIS",
        help="such as step: draw a curve through files whose names differ only in a number",
    )
    _add_pair_options(command)
    command.set_defaults(run=audit)

    command = commands.add_parser("verify", help="work a supplement's numbers out again")
    command.add_argument("supplement", type=Path, help="a run's results/supplement.zip")
    command.set_defaults(run=verify)

    command = commands.add_parser("voice", help="voice sentence pairs as a benchmark folder")
    command.add_argument(
        "table", type=Path, help="a table, a gold.csv, or BLiMP's or Zorro's files"
    )
    command.add_argument("folder", type=Path)
    command.add_argument("--voices", nargs="+", default=Config.voices, help="names or .onnx files")
    command.set_defaults(run=voice)

    command = commands.add_parser("transcribe", help="which of a few words a GAN's sounds hold")
    command.add_argument(
        "recordings", type=Path, metavar="WORDS", help="a folder for each word, or TIMIT"
    )
    command.add_argument("audio", nargs="+", type=Path, metavar="AUDIO", help="files or folders")
    command.add_argument("--words", nargs="+", default=[], help="default: all that have a folder")
    command.add_argument("--recogniser", default="openai/whisper-tiny", help="a Whisper model")
    command.add_argument("--language", default=Gan.language, help="of the words; default: en")
    command.set_defaults(run=transcribe)

    command = commands.add_parser("runs", help="list the stored runs, or remove the unused ones")
    _add_config(command)
    command.add_argument("--remove-unused", action="store_true")
    command.add_argument("--yes", action="store_true", help="do not ask before removing")
    command.set_defaults(run=runs)

    command = commands.add_parser("doctor", help="check this machine, and estimate a run's cost")
    command.add_argument("targets", nargs="*", type=Path, help="such as results/figure1.pdf")
    _add_config(command)
    command.add_argument("--profile", type=Path, help=f"default: {PROFILE}")
    command.add_argument("--seconds", type=float, default=40, help="to time the trainings for")
    command.set_defaults(run=doctor)
    return parser


def _add_config(command: argparse.ArgumentParser) -> None:
    command.add_argument("--configfile", nargs="+", type=Path, default=[], help="as for snakemake")
    command.add_argument("--directory", type=Path, help="as for snakemake")


def _add_pair_options(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--clusters",
        nargs="+",
        default=[],
        metavar="COLUMN",
        help="the gold file's columns that group the pairs, in place of their shared words",
    )
    command.add_argument("--subset", action="store_true", help="only some pairs were scored")
    command.add_argument(
        "--benchmark",
        type=str.lower,
        choices=["sblimp", "swuggy"],
        help="average and report as ZeroSpeech does, and not as BabySLM does",
    )


def main() -> None:
    arguments = _parser().parse_args()
    sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    logging.basicConfig(format="%(message)s")
    logging.getLogger("speechsyntax").setLevel(logging.INFO)
    try:
        arguments.run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:  # `| head` is no error, and Python must not flush again at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except UserError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}")
