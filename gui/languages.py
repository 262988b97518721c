"""The window's language: the system's, unless the user has chosen one."""

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QSettings, QTranslator
from PySide6.QtGui import QFontInfo, QGuiApplication

from engine.language import use_language

NAMES = {"en": "English", "zh": "简体中文"}
# On a system in another language, Qt would draw the characters in their Japanese forms.
_CHINESE_FONTS = ["Noto Sans CJK SC", "PingFang SC", "Microsoft YaHei UI"]


def speak(code: str | None = None) -> None:
    """Widgets made from now on are in this language, Qt's own dialogs too."""
    code = code or str(QSettings().value("language", "")) or QLocale.system().uiLanguages()[0][:2]
    use_language(code)
    if code == "zh":
        font = QGuiApplication.font()
        font.setFamilies([QFontInfo(font).family(), *_CHINESE_FONTS])
        QGuiApplication.setFont(font)
    application = QCoreApplication.instance()
    assert application
    for earlier in application.findChildren(QTranslator):
        application.removeTranslator(earlier)
    translator = QTranslator(application)
    if code == "zh" and translator.load(
        "qtbase_zh_CN", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    ):
        application.installTranslator(translator)


def choose(code: str) -> None:
    QSettings().setValue("language", code)
    speak(code)
