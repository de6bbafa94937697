"""A walk's parameters, left beside right."""

from typing import NamedTuple

from stature.features.gait_analysis import PARAMETERS, GaitAnalysis, Parameter
from stature.features.gait_analysis.parameters import show_index
from stature.gui.widgets.table import Column, Table
from stature.skeleton import Side


class _Line(NamedTuple):
    parameter: Parameter
    walks: list[GaitAnalysis]

    def value(self, side: Side) -> str:
        key = self.parameter.key
        return _beside([self.parameter.show(each.sides[side].values[key]) for each in self.walks])

    def symmetry(self) -> str:
        return _beside([show_index(each.symmetry[self.parameter.key]) for each in self.walks])


def _beside(texts: list[str]) -> str:
    return texts[0] + "".join(f" ({text})" for text in texts[1:])


class GaitTable(Table[_Line]):
    def __init__(self) -> None:
        index = "Left minus right, as a percentage of their mean. Zero is symmetric."
        super().__init__(
            [
                Column(
                    "",
                    lambda line: line.parameter.title,
                    10,
                    detail=lambda line: line.parameter.meaning,
                ),
                Column("Left", lambda line: line.value(Side.LEFT), numeric=True),
                Column("Right", lambda line: line.value(Side.RIGHT), numeric=True),
                Column("Symmetry", _Line.symmetry, tip=index, numeric=True),
            ]
        )
        self.setSelectionMode(self.SelectionMode.NoSelection)

    def show_walks(self, analysis: GaitAnalysis, other: GaitAnalysis | None) -> None:
        """The other walk's figures follow in brackets."""
        walks = [analysis, other] if other else [analysis]
        self.show_items([_Line(each, walks) for each in PARAMETERS])
        self.clearSelection()
        self.fit_rows(len(PARAMETERS))
