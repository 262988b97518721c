"""Every text that a user sees passes through here."""

import gettext
import locale
import os

from resources import FOLDER

LANGUAGES = ("en", "zh")
_catalog = gettext.NullTranslations()


def use_language(code: str) -> None:
    global _catalog
    _catalog = gettext.translation("boundarylab", FOLDER / "translations", [code], fallback=True)


def system_language() -> str:
    """By gettext's variables. Windows sets none of them, and names its locale in words."""
    names = map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, names), locale.setlocale(locale.LC_CTYPE)).lower()
    return "zh" if name.startswith(("zh", "chinese")) else "en"


def current_language() -> str:
    return _catalog.info().get("language", "en")[:2]


def _(text: str) -> str:
    return _catalog.gettext(text) if text else text


def pgettext(context: str, text: str) -> str:
    """For a word that has another meaning elsewhere."""
    return _catalog.pgettext(context, text)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalog.ngettext(singular, plural, count)


def N_(text: str) -> str:
    """Mark a text that is translated later, when it is shown."""
    return text


def Nn_(singular: str, plural: str) -> tuple[str, str]:
    """Mark a text that is translated later and depends on a count."""
    return singular, plural
