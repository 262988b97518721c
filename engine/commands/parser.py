"""The commands and their options, which are made from the settings' declarations."""

import argparse
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NoReturn, TypeAlias

from engine import __version__
from engine.data.labels import is_number
from engine.exports.command_line import WITHOUT_AN_OPTION
from engine.file_options import FileOptions
from engine.language import _
from engine.learners.catalog import CHOICES
from engine.recipe import SETTINGS
from engine.settings import Setting, Stage, settings_of

_READING = list(settings_of(FileOptions))
_DATA = [name for name, setting in SETTINGS.items() if setting.outdates is Stage.FEATURES]
_FITTING = [name for name in SETTINGS if name not in {*_READING, *_DATA, *WITHOUT_AN_OPTION}]
_COMPARED = ["degree", "scale", "l2", "balance", "priors", "smoothing"]
_MODEL, _TABLE = "MODEL.json", "DATA"
_Commands: TypeAlias = "argparse._SubParsersAction[_Parser]"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(
            2,
            _("{command}: {message}. See “{command} --help”.").format(
                command=self.prog, message=message
            )
            + "\n",
        )


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    # argparse would take -2.5e-05 for an option. Behind a space it is a value.
    words = [" " + word if word.startswith("-") and is_number(word) else word for word in arguments]
    return _parser().parse_args(words)


def settings_in(options: argparse.Namespace) -> dict[str, Any]:
    """The settings that were given."""
    given = {name: value for name, value in vars(options).items() if name in SETTINGS}
    return {
        name: dict(value) if SETTINGS[name].holds is dict else value
        for name, value in given.items()
    }


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="boundarylab",
        usage="boundarylab [FILE]\n       boundarylab --lesson NAME\n       boundarylab COMMAND …",
        description=_(
            "Without a command, opens the window, on a table, model or project if one is given."
        ),
    )
    parser.add_argument(
        "--version",
        action="version",
        version=f"Boundary Lab {__version__}",
        help=_("show program's version number and exit"),
    )
    commands = parser.add_subparsers(
        dest="command", required=True, metavar="COMMAND", prog="boundarylab"
    )

    readers = [_fit(commands), _predict(commands), _evaluate(commands), _compare(commands)]
    for reader in readers:
        _add(reader, _("reading the table (guessed unless given)"), _READING)
    export = _command(
        commands, "export", _("write a scoring function that needs only Python"), [_MODEL]
    )
    _add_output(export, "SCORE.py", _("where to write it"), required=True)
    about = _("list the lessons; open one with --lesson NAME")
    commands.add_parser("lessons", help=about, description=about)
    return parser


def _fit(commands: _Commands) -> argparse.ArgumentParser:
    fit = _command(commands, "fit", _("train, print a summary, and write the model"), [_TABLE])
    _add_output(fit, _MODEL, _("where to write the model"))
    fit.add_argument(
        "--recipe", type=Path, metavar="FILE", help=_("start from a model file's settings")
    )
    fit.add_argument(
        "--trace",
        type=Path,
        metavar="FILE.csv",
        help=_("write each iteration's cost and gradient norm"),
    )
    _add(fit, _("data"), _DATA)
    _add(fit, _("model and optimizer"), _FITTING)
    return fit


def _predict(commands: _Commands) -> argparse.ArgumentParser:
    predict = _command(commands, "predict", _("score the rows of a table"), [_MODEL, _TABLE])
    _add_output(predict, "OUT.csv", _("where to write; standard output otherwise"))
    return predict


def _evaluate(commands: _Commands) -> argparse.ArgumentParser:
    about = _("measure a model on another labelled table")
    evaluate = _command(commands, "evaluate", about, [_MODEL, _TABLE])
    _add_output(evaluate, "R.json", _("where to write the metrics"))
    return evaluate


def _compare(commands: _Commands) -> argparse.ArgumentParser:
    compare = _command(commands, "compare", _("cross-validate every model"), [_TABLE])
    _add_output(compare, "R.json", _("where to write the results"))
    compare.add_argument(
        "--folds",
        type=int,
        metavar="N",
        help=_("5 unless given; as many as there are rows is leave-one-out"),
    )
    _add(compare, _("data"), _DATA)
    _add(compare, _("models"), _COMPARED)
    return compare


def _command(
    commands: _Commands, name: str, about: str, files: Sequence[str]
) -> argparse.ArgumentParser:
    usage = " ".join(["%(prog)s", *files])
    command = commands.add_parser(name, help=about, description=about, usage=usage)
    if _MODEL in files:
        command.add_argument("model_file", type=Path, metavar=_MODEL, help=_("a model file"))
    if _TABLE in files:
        command.add_argument(
            "data", type=Path, metavar=_TABLE, help=_("a table: CSV, other text, or a workbook")
        )
    return command


def _add_output(
    command: argparse.ArgumentParser, file: str, help: str, required: bool = False
) -> None:
    command.add_argument("-o", "--output", type=Path, metavar=file, help=help, required=required)
    option = f"-o {file}" if required else f"[-o {file}] [options]"
    command.usage = f"{command.usage} {option}"


def _add(parser: argparse.ArgumentParser, title: str, names: Iterable[str]) -> None:
    group = parser.add_argument_group(title)
    for setting in map(SETTINGS.__getitem__, names):
        help = (_("Turns this off: {help}") if setting.default is True else "{help}").format(
            help=_(setting.help)
        )
        if setting.default and setting.holds is not bool:
            help += " " + _("Default: {value}.").format(value=setting.default)
        group.add_argument(
            setting.option,
            dest=setting.name,
            default=argparse.SUPPRESS,
            help=help.replace("%", "%%"),
            **_form(setting),
        )


def _form(setting: Setting) -> dict[str, Any]:
    if setting.holds is bool:
        return {"action": "store_false" if setting.default else "store_true"}
    if choices := CHOICES.get(setting.name, setting.choices):
        return {"choices": list(choices), "type": str.lower}
    holds = setting.item or setting.holds
    form = {
        "metavar": setting.placeholder or None,
        "type": {str: str.strip, dict: _pair, float: number}.get(holds, holds),
    }
    return form | {"nargs": "+", "action": "extend"} if setting.holds in (tuple, dict) else form


def number(text: str) -> float:
    return float(text.replace("−", "-"))


def _pair(text: str) -> tuple[str, str]:
    name, sign, value = text.partition("=")
    if not sign:
        raise argparse.ArgumentTypeError(
            _("“{text}” needs a column, an equals sign and a value").format(text=text)
        )
    return name.strip(), value.strip()
