"""Light and dark colours. Qt's own switch does nothing on many desktops, so we set the palette."""

from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtCore import QObject, QSettings, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from resources import FOLDER


@dataclass(frozen=True)
class Colours:
    name: str
    window: str
    card: str
    field: str
    border: str
    text: str
    muted: str
    faint: str
    accent: str
    on_accent: str
    tint: str
    warning: str
    warning_tint: str
    classes: tuple[str, ...]
    """Okabe and Ito's colours first, which stay apart under colour blindness, then Tol's."""

    def of_class(self, place: int) -> str:
        return self.classes[place % len(self.classes)]

    def of_run(self, place: int) -> str:
        """For a pinned run. The first two are left to the classes."""
        return self.classes[2 + place % (len(self.classes) - 2)]


# fmt: off
LIGHT = Colours(
    "light", window="#f3f4f6", card="#ffffff", field="#ffffff", border="#d9dde3", text="#1b2533",
    muted="#5a6575", faint="#a6aeba", accent="#1d6bd0", on_accent="#ffffff", tint="#e4eefb",
    warning="#9a3b00", warning_tint="#fdf1e3",
    classes=("#0072b2", "#e07b00", "#009e73", "#cc79a7", "#56b4e9", "#b8a800", "#882255",
             "#332288", "#666666", "#d0432b", "#117733"),
)
DARK = Colours(
    "dark", window="#15181d", card="#1f232a", field="#292e37", border="#39404b", text="#e6e9ee",
    muted="#a3adbb", faint="#646e7c", accent="#5ea2f7", on_accent="#0d1522", tint="#25374f",
    warning="#ffb877", warning_tint="#3a2c1c",
    classes=("#4aa8e8", "#f5a034", "#2fc79b", "#e396c2", "#a5dcf7", "#e8dc4e", "#d1608f",
             "#9a8cf0", "#b5b5b5", "#f2705a", "#6cc46f"),
)
# fmt: on


class _StyleSheet(Template):
    delimiter = "@"


class Theme(QObject):
    changed = Signal()
    colours = LIGHT

    @property
    def choice(self) -> str:
        return str(QSettings().value("theme", "system"))

    def choose(self, choice: str) -> None:
        QSettings().setValue("theme", choice)
        self.apply()

    def apply(self) -> None:
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        self.colours = {"light": LIGHT, "dark": DARK}.get(
            self.choice, DARK if system_is_dark else LIGHT
        )
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        sheet = _StyleSheet((FOLDER / "style.qss").read_text(encoding="utf-8")).substitute(
            asdict(self.colours), icons=(FOLDER / "icons").as_posix()
        )
        if sheet != application.styleSheet():
            application.setPalette(_palette(self.colours))
            application.setStyleSheet(sheet)
            self.changed.emit()


def _palette(colours: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(colours.field), QColor(colours.window))
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText)
    assigned = {
        **dict.fromkeys(texts, colours.text),
        **dict.fromkeys((role.Link, role.Accent), colours.accent),
        role.Base: colours.card,
        role.ToolTipBase: colours.card,
        role.AlternateBase: colours.window,
        role.Highlight: colours.tint,
        role.PlaceholderText: colours.muted,
    }
    for each, colour in assigned.items():
        palette.setColor(each, QColor(colour))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(colours.faint))
    return palette


theme = Theme()
