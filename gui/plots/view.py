"""A view that is mostly one plot, and can be saved as a figure."""

from engine.fit import Fit
from engine.views.scene import Scene
from gui.document import Document
from gui.plots.base import Plot
from gui.plots.items import Curves, Marks
from gui.plots.legend import Legend
from gui.theme import theme
from gui.view import View


class PlotView(View):
    def __init__(self, document: Document, title: str, help: str, zooms: bool = False) -> None:
        super().__init__(document)
        self.title, self.help = title, help
        self.plot, self.legend = Plot(title, help, zooms), Legend()
        theme.changed.connect(self.refresh)

    @property
    def captions(self) -> list[str]:
        """What to write under the figure."""
        return []

    @staticmethod
    def suits(fit: Fit) -> bool:
        """Whether there is anything to show for this kind of model."""
        return True


class Chart(PlotView):
    """Lines and markers that the view around it works out and draws."""

    def __init__(self, document: Document, title: str, help: str) -> None:
        super().__init__(document, title, help)
        self.lines, self.marks = Curves(self.plot), Marks(self.plot, 5)

    def present(self, scene: Scene, result: None) -> None:
        pass
